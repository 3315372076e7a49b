"""The first minute: pick a few clusters, rate a quick run of films, and watch the list take shape."""

from collections.abc import Hashable, Sequence

from engine.catalogue.film import Film
from engine.discover.onboarding import GOOD_START, Onboarding
from engine.recommend.fine.clusters import FineCluster
from engine.recommend.picks import HEADING
from engine.session.session import Session
from engine.state.values import Card
from tui.model.actions import Action, with_hint
from tui.model.requests import Destination, Go, Picks, Request
from tui.model.styled_text import BLANK, Line, dim, key, plain, strong
from tui.model.view import Detail, Drawing, ListColumn
from tui.pages.clusters import short_picks
from tui.pages.fine_clusters import FineList
from tui.pages.parts.film_columns import card_columns, stars
from tui.pages.parts.film_list_page import RankedPage
from tui.render.wording import download_hint


def _picks_so_far(session: Session, onboarding: Onboarding, count: int) -> Drawing:
    cards = session.recommendations.cards(session.recommendations.picks(max(count, 5), onboarding.starting_filters))
    return lambda width: [BLANK, [strong(HEADING)], *short_picks(cards, width)]


class PickClustersPage(FineList):
    def __init__(self, session: Session, onboarding: Onboarding) -> None:
        super().__init__(session)
        self._onboarding = onboarding

    def load(self) -> list[FineCluster]:
        return self.session.clusters.fine()

    def heading(self) -> Line:
        return [strong("Welcome. Which kinds of film do you enjoy?")]

    def aside(self) -> Line:
        return [dim("step 1 of 2")]

    def list_title(self) -> str:
        return "Pick a few"

    def columns(self) -> Sequence[ListColumn[FineCluster]]:
        picked = self._onboarding.picked.fine
        return [
            ListColumn("", lambda cluster: [key("●" if cluster.key in picked else "○")], width=1),
            ListColumn("Kind", lambda cluster: [plain(cluster.name)], width=30, share=1, widest=32),
            ListColumn("Such as", self.titles, width=12, share=9, from_width=60),
        ]

    def detail(self, item: FineCluster) -> Detail:
        picks = _picks_so_far(self.session, self._onboarding, len(self.viewport.rows) - 7)
        return Detail(item.name, "So far", summary=[[strong(item.name)], *self.labels(item)], body=picks)

    def hints(self) -> Sequence[str | Action]:
        return (
            "pick",
            with_hint("open", "next"),
            with_hint("import", "import instead"),
            with_hint("back", "skip"),
            "find",
        )

    def note(self) -> str:
        library = self.session.library
        return download_hint(library, f"These films end in {library.last_year}.")

    def do_pick(self) -> None:
        self._onboarding.toggle(self.cluster().key)

    def do_open(self) -> Request:
        return Go(Destination.QUESTIONS)

    def do_back(self) -> Request:
        return Go(Picks(self._onboarding.picked))


class QuestionsPage(RankedPage):
    """One key a film. Each answer decides the next question, so the list grows a row at a time."""

    def __init__(self, session: Session, onboarding: Onboarding) -> None:
        super().__init__(session)
        self._onboarding = onboarding

    @property
    def version(self) -> Hashable:
        return self.session.version, self._onboarding.skipped_count

    def load(self) -> list[Film]:
        return self._onboarding.questions()

    def refresh(self, *, hold: bool = True) -> None:
        was_last = self.cursor.at >= len(self.cursor.items) - 1
        super().refresh(hold=False)
        if was_last:
            self.cursor.go(len(self.cursor.items))

    def point_at(self, film: Film) -> None:
        self.cursor.go_to(film)

    def work_ahead(self) -> bool:
        return False

    def nudge(self, by: float) -> Request:
        # The cursor has moved on, and `4 +` still means four and a half for one film.
        if not self.cursor.at or self.record():
            return super().nudge(by)
        self.cursor.move(-1)
        try:
            return super().nudge(by)
        finally:
            self.cursor.move(1)

    def heading(self) -> Line:
        return [strong("Have you seen it? Rate it from 1 to 5.")]

    def aside(self) -> Line:
        return [dim(f"{self._onboarding.seen_count} rated · step 2 of 2")]

    def list_title(self) -> str:
        return "Questions"

    def columns(self) -> Sequence[ListColumn[Card]]:
        def answer(card: Card) -> Line:
            # A prediction beside the question would lead the answer.
            if card.is_seen:
                return stars(card)
            return [dim("-")] if self._onboarding.is_answered(card.film) else [key("?")]

        return [ListColumn("Stars", answer, width=5), *card_columns(self.session.library)[1:-1]]

    def detail(self, item: Film) -> Detail:
        picks = _picks_so_far(self.session, self._onboarding, len(self.viewport.rows) - 4)
        return Detail(item.key, "So far", summary=[[strong(item.label)], [dim(", ".join(item.genres))]], body=picks)

    def hints(self) -> Sequence[str | Action]:
        return ("rate", "skip", with_hint("open", "see my list"), "half_up", "undo", "find", "import")

    def note(self) -> str:
        if self._onboarding.seen_count >= GOOD_START:
            return "That is plenty. Press Enter for your list, or keep going."
        return f"About {GOOD_START} ratings make a good start. Enter shows your list at any time."

    def when_empty(self) -> str:
        return "There are no more films to ask about. Enter shows your list."

    def offers(self, action: str) -> bool:
        return action != "filter"

    def do_skip(self) -> Request:
        self._onboarding.skip(self.subject())
        return self.move(1)

    def do_open(self) -> Request:
        return Go(Picks(self._onboarding.starting_filters))

    def do_back(self) -> Request:
        return self.do_open()
