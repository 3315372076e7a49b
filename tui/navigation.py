"""Which screen is showing, and the ways from one to another."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.catalogue.film import Film
from engine.recommend.filters import Filters
from tui.frame import SCREENS
from tui.screens.clusters import Clusters
from tui.screens.diary import Viewings
from tui.screens.for_you import ForYou
from tui.screens.movie_night import MovieNight
from tui.screens.page import Page
from tui.screens.rate import Rate
from tui.screens.stats import Stats
from tui.screens.watchlist import Watchlist
from tui.screens.welcome import PickClusters

if TYPE_CHECKING:
    from tui.app import MatineeApp


class Navigation:
    """Each of the seven tabs has a stack: its own screen, and those opened from it."""

    def __init__(self, app: MatineeApp) -> None:
        self._app = app
        self.for_you, self.rate, self.movie_night = ForYou(app), Rate(app), MovieNight(app)
        first = self.for_you if app.workspace.profile.records else PickClusters(app)
        pages = (first, self.rate, Clusters(app), Viewings(app), Watchlist(app), Stats(app), self.movie_night)
        self._stacks: dict[str, list[Page]] = {name: [page] for name, page in zip(SCREENS, pages, strict=True)}
        self._views: dict[type[Page], Page] = {type(page): page for page in pages}
        self._cold: list[Page] = list(pages[:0:-1])
        self.tab = SCREENS[0]
        # The tab that / was pressed on, which Esc goes back to.
        self.came_from: str | None = None

    @property
    def page(self) -> Page:
        return self._stacks[self.tab][-1]

    def pages(self) -> set[Page]:
        return {self.for_you, *self._views.values(), *(page for stack in self._stacks.values() for page in stack)}

    def warm_up(self) -> bool:
        """Load one screen that has not been opened yet, so that opening it is quick."""
        if self._cold and (page := self._cold.pop()) is not self.page:
            page.catch_up()
        return bool(self._cold)

    def show(self, tab: str) -> None:
        # The first minute is over for someone who has gone off and begun by themselves.
        if (
            self.tab != SCREENS[0]
            and self._app.workspace.profile.records
            and self.for_you not in self._stacks[SCREENS[0]]
        ):
            self._stacks[SCREENS[0]] = [self.for_you]
        self.tab, self.came_from = tab, None
        self.rate.box.focused = False
        self.page.catch_up()

    def turn(self, by: int) -> None:
        self.show(SCREENS[(SCREENS.index(self.tab) + by) % len(SCREENS)])

    def visit(self, page: Page) -> None:
        page.restart()
        self._stacks[self.tab].append(page)

    def begin(self, page: Page) -> None:
        """Put `page` in the place of this tab's screen."""
        self._stacks[self.tab] = [page]
        page.catch_up()

    def show_view(self, view: type[Page]) -> None:
        self.begin(self._views.get(view) or self._views.setdefault(view, view(self._app)))

    def show_picks(self, filters: Filters) -> None:
        self._stacks[SCREENS[0]] = [self.for_you]
        self.for_you.set_filters(replace(filters, obscurity=self.for_you.filters.obscurity))
        self.show(SCREENS[0])

    def back(self) -> None:
        if len(self._stacks[self.tab]) > 1:
            self._stacks[self.tab].pop()
            self.page.reload_in_place()

    def corrected(self) -> None:
        """A record is now another film, so screens opened about the old one are closed."""
        del self._stacks[self.tab][1:]
        self.page.reload()

    def find(self) -> None:
        came_from = self.came_from if self.tab == self.rate.name else self.tab
        del self._stacks[self.rate.name][1:]
        self._clear_search()
        self.show(self.rate.name)
        self.came_from = came_from
        self.rate.box.focused = True

    def leave_search(self) -> None:
        self._clear_search()
        self.show(self.came_from or self.tab)

    def change_catalogue(self, translate: Callable[[Film], Film | None]) -> None:
        for stack in self._stacks.values():
            del stack[1:]
        for page in self.pages():
            page.change_catalogue(translate)

    def _clear_search(self) -> None:
        self.rate.box.clear()
        self.rate.search()
