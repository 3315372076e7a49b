"""Every page, by the tab or the route that leads to it. Each is imported when first wanted, to keep a launch short."""

from typing import Any, assert_never

from engine.session.movie_night import MovieNight
from engine.session.session import Session
from tui.model.requests import (
    Destination,
    FilmsInBar,
    FilmsOf,
    InCluster,
    ListsOverview,
    OneFilm,
    SimilarTo,
    SubpageRoute,
)
from tui.pages.parts.page import Page


def page_of_tab(tab: str, session: Session, night: MovieNight) -> Page[Any]:
    """For every tab but the first, which Navigation starts with."""
    match tab:
        case "Rate":
            from tui.pages.rate import RatePage

            return RatePage(session)
        case "Clusters":
            from tui.pages.clusters import ClustersPage

            return ClustersPage(session)
        case "Diary":
            return page_of_view(Destination.VIEWINGS, session)
        case "Watchlist":
            from tui.pages.watchlist import WatchlistPage

            return WatchlistPage(session)
        case "Stats":
            from tui.pages.stats import StatsPage

            return StatsPage(session)
        case "Movie night":
            from tui.pages.movie_night import MovieNightPage

            return MovieNightPage(session, night)
    raise KeyError(tab)


def page_of_view(place: Destination, session: Session) -> Page[Any]:
    """One of those that Tab goes between."""
    if place is Destination.FINE_CLUSTERS:
        from tui.pages.fine_clusters import FineClustersPage

        return FineClustersPage(session)
    from tui.pages.diary import SeenPage, ViewingsPage
    from tui.pages.review import ReviewPage

    return {page.place: page for page in (ViewingsPage, SeenPage, ReviewPage)}[place](session)


def pages_of_lists(route: ListsOverview, session: Session) -> list[Page[Any]]:
    from tui.pages.lists import ListsPage
    from tui.pages.watchlist import WatchlistPage

    overview = ListsPage(session, route.at)
    return [overview, WatchlistPage(session, route.at)] if route.opened else [overview]


def page_opened(route: SubpageRoute, session: Session) -> Page[Any]:
    """One that opens over another, and that Esc closes."""
    match route:
        case OneFilm():
            from tui.pages.film import FilmPage

            return FilmPage(session, route.film)
        case SimilarTo():
            from tui.pages.similar import SimilarPage

            return SimilarPage(session, route.film)
        case FilmsOf():
            from tui.pages.filmmaker import FilmmakerPage

            return FilmmakerPage(session, route.name)
        case InCluster():
            from tui.pages.clusters import ClusterFilmsPage

            return ClusterFilmsPage(session, route.cluster)
        case FilmsInBar():
            from tui.pages.stats import CountedPage

            return CountedPage(session, route)
        case _:
            assert_never(route)
