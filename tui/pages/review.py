"""Review, the third view of Diary: the user's own films that may be films in the catalogue."""

from collections.abc import Sequence

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.session.session import Session
from engine.stars import drawn
from engine.text import counted
from tui.model.actions import with_hint
from tui.model.requests import Destination, Request, confirm
from tui.model.styled_text import BLANK, Line, dim, key, plain, secondary, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.diary import QUERY_EXAMPLES, diary_tabs
from tui.pages.parts.film_columns import FilmRow, film_columns
from tui.pages.parts.film_detail import film_summary, record_marks
from tui.pages.parts.film_list_page import RECORDS, FilmListPage
from tui.pages.parts.page import ListTable, PageText, RowHold
from tui.render.wording import clear_matches_caveat, describe_match

_MOST_MATCHES_SHOWN = 8
_SECOND_TITLE_WIDTH = 24
_HINTS = (
    "accept", "reject", "accept_all", with_hint("sideways", "candidate"), with_hint("correct", "search"), "next_view",
    "undo",
)  # fmt: skip


class ReviewPage(FilmListPage[Record]):
    _prepares_reasons = False

    def __init__(self, session: Session) -> None:
        super().__init__(session, RECORDS, RowHold.NONE)
        self.query_line.examples = QUERY_EXAMPLES
        self._tabs = self._add(diary_tabs(session, Destination.REVIEW))
        self._candidate_at: dict[int, int] = {}  # by record id: the candidate that ← and → have chosen

    def load(self) -> list[Record]:
        return self.session.browsing.to_review(self.filters)

    def text(self) -> PageText:
        note = ""
        if (record := self.cursor.current) and self.session.record(candidate := self._candidate(record)):
            note = f"y merges it with {candidate.label}, which is already in your diary."
        return PageText(
            heading=self._tabs.heading(),
            list_title="To review",
            note=note,
            hints=_HINTS,
            when_empty="There is nothing to review. Tab goes back to your viewings.",
        )

    def table(self) -> ListTable[Record, FilmRow[Film]]:
        """A row's film is the candidate, and its extra is the film as the user recorded it."""

        def rows(records: Sequence[Record]) -> list[FilmRow[Film]]:
            pairs = [(self._candidate(record), record.intended_film) for record in records]
            return [FilmRow(candidate, self.session.record(candidate), recorded) for candidate, recorded in pairs]

        shared = film_columns(self.session, extra_width=_SECOND_TITLE_WIDTH)
        title = shared[0]._replace(width=8)
        columns: list[ListColumn[FilmRow[Film]]] = [
            title._replace(title="Yours", cell=lambda row: [plain(row.extra.title)], tail=None),
            ListColumn("Year", lambda row: [dim(str(row.extra.year or ""))], width=4),
            title._replace(title="May be", cell=lambda row: [secondary(row.film.title)]),
            *shared[1:],
        ]
        return ListTable(columns, rows)

    def detail(self, item: Record) -> Detail:
        chosen = self._candidate(item)
        body: list[Line] = [*record_marks(item), BLANK, [dim("Is it this film?")]]
        for film in self.session.browsing.pending_match(item).candidates:
            body.append([key("● " if film == chosen else "○ "), plain(film.label)])
        body += [BLANK, *film_summary(chosen)]
        if existing := self.session.record(chosen):
            rated = f", rated {drawn(existing.stars)}" if existing.stars else ""
            warning = f"It is already in your diary{rated}. Accepting merges the two, and keeps the newer rating."
            body.append([plain(warning)])
        summary = [[strong(item.intended_film.label), yours(f" {drawn(item.stars or 0)}")]]
        return Detail(subject=item.id, title="Match", summary=summary, body=body)

    def do_sideways(self, key: str) -> None:
        record_id = self.current_item().id
        self._candidate_at[record_id] = self._candidate_at.get(record_id, 0) + (1 if key == "right" else -1)

    def do_accept(self) -> Request:
        return self._report(self.session.edits.correct(self.current_film(), self._candidate(self.current_item())))

    def do_reject(self) -> Request:
        return self._report(self.session.edits.correct(self.current_film(), None))

    def do_accept_all(self) -> Request:
        if not (clear := self.session.clear_matches()):
            raise MatineeError("None of these is clear enough to accept without looking.")
        lines = list(map(describe_match, clear[:_MOST_MATCHES_SHOWN]))
        if len(clear) > _MOST_MATCHES_SHOWN:
            lines.append("…")
        return confirm(
            f"Accept {counted(len(clear), 'clear candidate')}?",
            "\n".join([*lines, "", clear_matches_caveat(self.session.library)]),
            "Accept them",
            lambda: self._report(self.session.edits.accept_clear_matches()),
        )

    def _candidate(self, record: Record) -> Film:
        candidates = self.session.browsing.pending_match(record).candidates
        return candidates[self._candidate_at.get(record.id, 0) % len(candidates)]
