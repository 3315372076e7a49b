"""The welcome for a new profile: pick a few kinds of film, then rate a few films while the picks take shape."""

from collections.abc import Hashable
from functools import partial

from engine.catalogue.film import Film
from engine.discover.onboarding import GOOD_START, Onboarding
from engine.recommend.fine.clusters import FineCluster
from engine.recommend.picks import HEADING
from engine.session.session import Session
from engine.state.values import Card
from tui.model.actions import with_hint
from tui.model.requests import Destination, Go, Picks, Request
from tui.model.styled_text import Line, dim, key, plain, strong
from tui.model.view import Detail, Drawing, ListColumn
from tui.pages.fine_clusters import example_lines, examples_cell
from tui.pages.parts.cluster_keys import current_cluster
from tui.pages.parts.film_columns import FilmRow, film_columns, stars_cell
from tui.pages.parts.film_detail import pick_lines
from tui.pages.parts.film_list_page import FILMS, FilmListPage
from tui.pages.parts.page import ListTable, Page, PageText, RowHold
from tui.render.wording import download_hint


def _picks_so_far(session: Session, onboarding: Onboarding, count: int) -> Drawing:
    cards = session.recommendations.cards(session.recommendations.picks(max(count, 5), onboarding.starting_filters))
    return partial(pick_lines, HEADING, cards)


class PickClustersPage(Page[FineCluster]):
    def __init__(self, session: Session, onboarding: Onboarding) -> None:
        super().__init__(session, key=lambda cluster: cluster.name)
        self._onboarding = onboarding

    def load(self) -> list[FineCluster]:
        return self.session.clusters.fine()

    def text(self) -> PageText:
        library = self.session.library
        next_step, skip = with_hint("open", "next"), with_hint("back", "skip")
        return PageText(
            heading=[strong("Welcome. Which kinds of film do you enjoy?")],
            aside=[dim("step 1 of 2")],
            list_title="Pick a few",
            note=download_hint(library, f"These films end in {library.last_year}."),
            hints=("pick", next_step, with_hint("import", "import instead"), skip, "find"),
        )

    def table(self) -> ListTable[FineCluster, FineCluster]:
        picked = self._onboarding.picked.fine
        return ListTable(
            [
                ListColumn("", lambda cluster: [key("●" if cluster.key in picked else "○")], width=1),
                ListColumn("Kind", lambda cluster: [plain(cluster.name)], width=30, share=1, widest=32),
                ListColumn("Such as", partial(examples_cell, self.session), width=12, share=9, from_width=60),
            ]
        )

    def detail(self, item: FineCluster) -> Detail:
        summary = [[strong(item.name)], *example_lines(self.session, item)]
        picks = _picks_so_far(self.session, self._onboarding, len(self.viewport.rows) - 7)
        return Detail(item.name, "So far", summary=summary, body=picks)

    def do_filter(self) -> Request:
        return self.cursor.choose_by_name(lambda cluster: cluster.name)

    def do_pick(self) -> None:
        self._onboarding.toggle(current_cluster(self).key)

    def do_open(self) -> Request:
        return Go(Destination.QUESTIONS)

    def do_back(self) -> Request:
        return Go(Picks(self._onboarding.picked))

    def _reload(self, item: FineCluster) -> FineCluster | None:
        return self.session.clusters.current(item)


class QuestionsPage(FilmListPage[Film]):
    """One key answers for each film. Each answer decides the next question, so the list grows a row at a time."""

    _prepares_reasons = False

    def __init__(self, session: Session, onboarding: Onboarding) -> None:
        super().__init__(session, FILMS, RowHold.NONE)
        self._onboarding = onboarding

    def version(self) -> Hashable:
        return super().version(), self._onboarding.skipped_count

    def load(self) -> list[Film]:
        return self._onboarding.questions()

    def text(self) -> PageText:
        rated = self._onboarding.seen_count
        if rated >= GOOD_START:
            note = "That is plenty. Press Enter for your list, or keep going."
        else:
            note = f"About {GOOD_START} ratings make a good start. Enter shows your list at any time."
        return PageText(
            heading=[strong("Have you seen it? Rate it from 1 to 5.")],
            aside=[dim(f"{rated} rated · step 2 of 2")],
            list_title="Questions",
            note=note,
            hints=("rate", "skip", with_hint("open", "see my list"), "half_up", "undo", "find", "import"),
            when_empty="There are no more films to ask about. Enter shows your list.",
        )

    def table(self) -> ListTable[Film, FilmRow[Card]]:
        def answer(row: FilmRow[Card]) -> Line:
            # A prediction beside the question would influence the answer.
            if row.extra.is_seen:
                return stars_cell(row)
            return [dim("-")] if self._onboarding.is_answered(row.extra.film) else [key("?")]

        return ListTable([ListColumn("Stars", answer, width=5), *film_columns(self.session)], self._card_rows)

    def detail(self, item: Film) -> Detail:
        picks = _picks_so_far(self.session, self._onboarding, len(self.viewport.rows) - 4)
        return Detail(item.key, "So far", summary=[[strong(item.label)], [dim(", ".join(item.genres))]], body=picks)

    def refresh(self, *, hold: bool = True) -> None:
        """After the last question is answered, the cursor moves on to the new one."""
        was_last = self.cursor.at >= len(self.cursor.items) - 1
        super().refresh(hold=hold)
        if was_last:
            self.cursor.go(len(self.cursor.items))

    def point_at(self, film: Film) -> None:
        self.cursor.go_to(film)

    def offers(self, action: str) -> bool:
        return action != "filter"

    def do_half_up(self) -> Request:
        return self._change_stars(0.5)

    def do_half_down(self) -> Request:
        return self._change_stars(-0.5)

    def do_skip(self) -> Request:
        self._onboarding.skip(self.current_film())
        return self.move(1)

    def do_open(self) -> Request:
        return Go(Picks(self._onboarding.starting_filters))

    def do_back(self) -> Request:
        return self.do_open()

    def _change_stars(self, by: float) -> Request:
        """The cursor moves on after a rating, but `4 +` must still give one film four and a half stars."""
        if not self.cursor.at or self._film_keys.record():
            return self._film_keys.change_stars(by)
        self.cursor.move(-1)
        try:
            return self._film_keys.change_stars(by)
        finally:
            self.cursor.move(1)
