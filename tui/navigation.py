"""Which page is showing, and the ways from one to another."""

from dataclasses import replace
from typing import Any, assert_never

from engine.recommend.filters import Filters
from engine.session.movie_night import MovieNight
from engine.session.session import Session
from tui.model.actions import SCREENS
from tui.model.requests import Destination, ListsOverview, Picks, Route
from tui.model.view import Viewport
from tui.page_index import page_of_tab, page_of_view, page_opened, pages_of_lists
from tui.pages.for_you import ForYouPage
from tui.pages.parts.page import Page, after

_FOR_YOU, _RATE = SCREENS[:2]
_NO_MORE = object()


class Navigation:
    """Each tab has a stack: its own page, and those opened from it."""

    def __init__(self, session: Session, night: MovieNight) -> None:
        self.session, self._night = session, night
        self._for_you = ForYouPage(session)
        self._stacks: dict[str, list[Page[Any]]] = {_FOR_YOU: [self._for_you]}
        # The views that Tab has left, which keep their filter and their cursor.
        self._views: dict[Destination | None, Page[Any]] = {}
        if session.is_empty:
            from tui.pages.welcome import PickClustersPage

            self._onboarding = session.onboarding()
            self._stacks[_FOR_YOU] = [PickClustersPage(session, self._onboarding)]
        elif session.is_newcomer:
            self._for_you.filters = session.onboarding().starting_filters
        self._rehearsals = session.warm_up_steps()
        self.tab = _FOR_YOU
        # Whether keys go to the page's box.
        self.is_typing = False
        # The tab that / was pressed on, which Esc goes back to.
        self._came_from: str | None = None

    @property
    def page(self) -> Page[Any]:
        return self._stack(self.tab)[-1]

    def show(self, tab: str) -> None:
        # The first minute is over for someone who has gone off and begun by themselves.
        if self.tab != _FOR_YOU and not self.session.is_empty:
            self._end_first_minute()
        viewport = self.page.viewport
        self.stop_typing()
        self.tab, self._came_from = tab, None
        self._enter(viewport)

    def stop_typing(self) -> None:
        self.is_typing = False
        self.page.stop_typing()

    def turn(self, by: int) -> None:
        self.show(after(SCREENS, self.tab, by))

    def go(self, route: Route) -> None:
        if isinstance(route, Destination):
            self._go_to(route)
        elif isinstance(route, Picks):
            self._show_picks(route.filters)
        elif isinstance(route, ListsOverview):
            self.show("Watchlist")
            self._stack(self.tab)[1:] = pages_of_lists(route, self.session)
        else:
            self._stack(self.tab).append(page_opened(route, self.session))

    def forget_catalogue(self) -> None:
        """Another library is open, in which clusters have other numbers and a film may have none."""
        for stack in self._stacks.values():
            del stack[1:]
        self._for_you.filters = replace(self._for_you.filters, clusters=())

    def warm_up(self) -> bool:
        """Refresh one other tab's page, so that going there is quick. False when all are up to date."""
        for tab in SCREENS:
            page = self._stack(tab)[-1]
            page.viewport = self.page.viewport
            if page is not self.page and page.is_stale:
                page.refresh(hold=False)
                page.view()
                return True
        return next(self._rehearsals, _NO_MORE) is not _NO_MORE

    def _stack(self, tab: str) -> list[Page[Any]]:
        if tab not in self._stacks:
            self._stacks[tab] = [page_of_tab(tab, self.session, self._night)]
        return self._stacks[tab]

    def _go_to(self, place: Destination) -> None:
        stack, viewport = self._stack(self.tab), self.page.viewport
        match place:
            case Destination.BACK:
                if len(stack) > 1:
                    stack.pop()
            case Destination.TOP_OF_TAB:
                del stack[1:]
                self._enter(viewport)
            case Destination.SEARCH:
                came_from = self._came_from if self.tab == _RATE else self.tab
                del self._stack(_RATE)[1:]
                self._stack(_RATE)[0].search = ""
                self.show(_RATE)
                self._came_from, self.is_typing = came_from, True
            case Destination.SEARCH_HERE:
                self.page.search, self.is_typing = "", True
            case Destination.TYPING:
                self.is_typing = True
            case Destination.OUT_OF_SEARCH:
                self.page.search = "" if self.tab == _RATE else None
                self.show(self._came_from or self.tab)
            case Destination.QUESTIONS:
                from tui.pages.welcome import QuestionsPage

                stack[:] = [QuestionsPage(self.session, self._onboarding)]
            case Destination.PAST_WELCOME:
                self._end_first_minute()
                self._enter(viewport)
            case (
                Destination.VIEWINGS
                | Destination.SEEN
                | Destination.REVIEW
                | Destination.GENRE_CLUSTERS
                | Destination.FINE_CLUSTERS
            ):
                self._views[stack[0].place] = stack[0]
                stack[:] = [self._views.get(place) or page_of_view(place, self.session)]
                self._enter(viewport)
            case _:
                assert_never(place)

    def _show_picks(self, filters: Filters) -> None:
        self._stacks[_FOR_YOU] = [self._for_you]
        self._for_you.set_filters(replace(filters, obscurity=self._for_you.filters.obscurity))
        self.show(_FOR_YOU)

    def _end_first_minute(self) -> None:
        if self._stacks[_FOR_YOU][0] is not self._for_you:
            self._stacks[_FOR_YOU] = [self._for_you]

    def _enter(self, viewport: Viewport) -> None:
        """No row waits on a page that the person comes to from elsewhere."""
        self.page.viewport = viewport
        self.page.refresh(hold=False)
