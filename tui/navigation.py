"""Which page is showing, and moving from one page to another."""

from dataclasses import replace
from itertools import takewhile
from typing import Any, assert_never

from engine.recommend.filters import Filters
from engine.session.movie_night import MovieNight
from engine.session.session import Session
from tui.model.actions import SCREENS
from tui.model.requests import Destination, ListsOverview, Picks, Route
from tui.model.view import Viewport
from tui.page_index import FIRST_VIEWS, page_of_route, page_of_tab, page_of_view, pages_of_lists
from tui.pages.for_you import ForYouPage
from tui.pages.parts.page import Page, TextInput
from tui.pages.parts.switches import next_choice
lazy from tui.pages.welcome import PickClustersPage, QuestionsPage

_FOR_YOU, _RATE = SCREENS[:2]
_NO_MORE = object()


class Navigation:
    """Each tab has a stack of pages: its own page, and those that were opened from it."""

    def __init__(self, session: Session, night: MovieNight) -> None:
        self.session, self._night = session, night
        self._for_you = ForYouPage(session)
        self._stacks: dict[str, list[Page[Any]]] = {_FOR_YOU: [self._for_you]}
        # Each view is created once, so that it keeps its filter and its cursor when the user switches away.
        self._views: dict[Destination, Page[Any]] = {}
        if session.is_empty:
            self._onboarding = session.onboarding()
            self._stacks[_FOR_YOU] = [PickClustersPage(session, self._onboarding)]
        elif session.is_newcomer:
            self._for_you.query_line.filters = session.onboarding().starting_filters
        self._warm_up_steps = session.warm_up_steps()
        self.tab = _FOR_YOU
        # The box that keys go to, while the user is typing.
        self.typing_in: TextInput | None = None
        # The tab that / was pressed on, which Esc goes back to.
        self._came_from: str | None = None

    @property
    def page(self) -> Page[Any]:
        return self._stack(self.tab)[-1]

    @property
    def is_typing(self) -> bool:
        return self.typing_in is not None

    def show(self, tab: str) -> None:
        # Someone who has left the welcome and added a film elsewhere no longer needs it.
        if self.tab != _FOR_YOU and not self.session.is_empty:
            self._end_welcome()
        viewport = self.page.viewport
        self.stop_typing()
        self.tab, self._came_from = tab, None
        self._enter(viewport)

    def stop_typing(self) -> None:
        if self.typing_in:
            self.typing_in.stop_typing()
        self.typing_in = None

    def choose_tab(self, tab: str) -> None:
        """Sources opens over any tab, but is not a part of it. So choosing a tab closes it."""
        self.stop_typing()
        viewport, stack = self.page.viewport, self._stack(self.tab)
        stack[:] = takewhile(lambda page: page.is_part_of_tab, stack)
        self.page.viewport = viewport
        self.show(tab)

    def switch_tab(self, by: int) -> None:
        self.choose_tab(next_choice(SCREENS, self.tab, by))

    def go(self, route: Route) -> None:
        if isinstance(route, Destination):
            self._go_to(route)
        elif isinstance(route, Picks):
            self._show_picks(route.filters)
        elif isinstance(route, ListsOverview):
            self.show("Watchlist")
            self._stack(self.tab)[1:] = pages_of_lists(route, self.session)
        else:
            self._stack(self.tab).append(page_of_route(route, self.session))

    def forget_catalogue(self) -> None:
        """Close what refers to the old library: a new one numbers its clusters differently, and may lack some films."""
        for stack in self._stacks.values():
            del stack[1:]
        self._for_you.query_line.update(clusters=())

    def warm_up(self) -> bool:
        """Refresh one other tab's page, so that going there is quick. False when all are up to date."""
        for tab in SCREENS:
            page = self._stack(tab)[-1]
            page.viewport = self.page.viewport
            if page is not self.page and page.is_stale:
                page.refresh(hold=False)
                page.view()
                return True
        return next(self._warm_up_steps, _NO_MORE) is not _NO_MORE

    def _stack(self, tab: str) -> list[Page[Any]]:
        if tab not in self._stacks:
            first_view = FIRST_VIEWS.get(tab)
            self._stacks[tab] = [self._view(first_view) if first_view else page_of_tab(tab, self.session, self._night)]
        return self._stacks[tab]

    def _view(self, view: Destination) -> Page[Any]:
        if view not in self._views:
            self._views[view] = page_of_view(view, self.session)
        return self._views[view]

    def _go_to(self, destination: Destination) -> None:
        stack, viewport = self._stack(self.tab), self.page.viewport
        match destination:
            case Destination.BACK:
                if len(stack) > 1:
                    stack.pop()
            case Destination.TOP_OF_TAB:
                del stack[1:]
                self._enter(viewport)
            case Destination.SEARCH:
                self._start_search()
            case Destination.TYPING:
                self.typing_in = self.page.text_input
            case Destination.OUT_OF_SEARCH:
                self.show(self._came_from or self.tab)
            case Destination.QUESTIONS:
                stack[:] = [QuestionsPage(self.session, self._onboarding)]
            case Destination.PAST_WELCOME:
                self._end_welcome()
                self._enter(viewport)
            case (
                Destination.VIEWINGS
                | Destination.SEEN
                | Destination.REVIEW
                | Destination.GENRE_CLUSTERS
                | Destination.FINE_CLUSTERS
            ):
                stack[:] = [self._view(destination)]
                self._enter(viewport)
            case _:
                assert_never(destination)

    def _start_search(self) -> None:
        came_from, stack = self._came_from if self.tab == _RATE else self.tab, self._stack(_RATE)
        del stack[1:]
        if search := stack[0].text_input:
            search.set_text("")
        self.show(_RATE)
        self._came_from, self.typing_in = came_from, search

    def _show_picks(self, filters: Filters) -> None:
        self._stacks[_FOR_YOU] = [self._for_you]
        self._for_you.query_line.filters = replace(filters, obscurity=self._for_you.filters.obscurity)
        self.show(_FOR_YOU)

    def _end_welcome(self) -> None:
        if self._stacks[_FOR_YOU][0] is not self._for_you:
            self._stacks[_FOR_YOU] = [self._for_you]

    def _enter(self, viewport: Viewport) -> None:
        """A page that the user arrives at holds no row in place."""
        self.page.viewport = viewport
        self.page.refresh(hold=False)
