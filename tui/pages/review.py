"""Diary's third view: own films that may be films of the catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.session.session import Session
from engine.stars import drawn
from engine.text import counted
from tui.model.actions import Action, with_hint
from tui.model.requests import Destination, Request, confirm
from tui.model.styled_text import BLANK, Line, dim, key, plain, secondary, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.diary import DiaryView
from tui.pages.parts.film_detail import recorded_facts, standing
from tui.pages.parts.film_list_page import RecordKeys
from tui.render.wording import clear_matches_caveat, describe_match

_NAMED = 8


class _Pair(NamedTuple):
    recorded: Film
    candidate: Film


class ReviewPage(DiaryView[Record, _Pair], RecordKeys[_Pair]):
    place = Destination.REVIEW
    holds = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # By record: how far → has turned through its candidates.
        self._turns: dict[int, int] = {}

    def load(self) -> list[Record]:
        return self.session.browsing.to_review(self.filters)

    def rows(self, items: Sequence[Record]) -> Sequence[_Pair]:
        return [_Pair(record.intended_film, self._chosen(record)) for record in items]

    def columns(self) -> Sequence[ListColumn[_Pair]]:
        return [
            ListColumn("Yours", lambda pair: [plain(pair.recorded.title)], width=8, share=1),
            ListColumn("", lambda pair: [dim(str(pair.recorded.year or ""))], width=4),
            ListColumn("May be", lambda pair: [secondary(pair.candidate.title)], width=8, share=1),
            ListColumn("", lambda pair: [dim(str(pair.candidate.year or ""))], width=4),
        ]

    def detail(self, item: Record) -> Detail:
        chosen = self._chosen(item)
        body: list[Line] = [*standing(item), BLANK, [dim("Is it this film?")]]
        for film in self.session.browsing.pending_match(item).candidates:
            body.append([key("● " if film == chosen else "○ "), plain(film.label)])
        body += [BLANK, *recorded_facts(chosen)]
        if holder := self.session.record(chosen):
            rated = f", rated {drawn(holder.stars)}" if holder.stars else ""
            joins = f"It is in your diary already{rated}. Accepting joins the two, and the newer rating is kept."
            body.append([plain(joins)])
        summary = [[strong(item.intended_film.label), yours(f" {drawn(item.stars or 0)}")]]
        return Detail(subject=item.id, title="Match", summary=summary, body=body)

    def list_title(self) -> str:
        return "To review"

    def note(self) -> str:
        if (record := self.cursor.current) and self.session.record(chosen := self._chosen(record)):
            return f"y would join it with {chosen.label}, in your diary already."
        return ""

    def hints(self) -> Sequence[str | Action]:
        others = (with_hint("sideways", "candidate"), with_hint("correct", "search"))
        return ("accept", "reject", "accept_all", *others, "next_view", "undo")

    def when_unfiltered_and_empty(self) -> str:
        return "Nothing waits for review. Tab goes back to your viewings."

    def do_sideways(self, key: str) -> None:
        number = self.item().id
        self._turns[number] = self._turns.get(number, 0) + (1 if key == "right" else -1)

    def do_accept(self) -> Request:
        return self.did(self.session.edits.correct(self.subject(), self._chosen(self.item())))

    def do_reject(self) -> Request:
        return self.did(self.session.edits.correct(self.subject(), None))

    def do_accept_all(self) -> Request:
        if not (clear := self.session.clear_matches()):
            raise MatineeError("None of these is clear enough to accept without looking.")
        lines = list(map(describe_match, clear[:_NAMED]))
        if len(clear) > _NAMED:
            lines.append("…")
        return confirm(
            f"Accept {counted(len(clear), 'clear candidate')}?",
            "\n".join([*lines, "", clear_matches_caveat(self.session.library)]),
            "Accept them",
            lambda: self.did(self.session.edits.accept_clear_matches()),
        )

    def _chosen(self, record: Record) -> Film:
        candidates = self.session.browsing.pending_match(record).candidates
        return candidates[self._turns.get(record.id, 0) % len(candidates)]
