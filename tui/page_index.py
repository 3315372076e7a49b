"""Creates the page for a tab or a route. Each module is imported when first needed, to keep the launch quick."""

from typing import Any, assert_never

from engine.session.movie_night import MovieNight
from engine.session.session import Session
from tui.model.requests import (
    Destination,
    FilmsInBar,
    FilmsOf,
    InCluster,
    InSection,
    InSource,
    ListsOverview,
    OneFilm,
    SimilarTo,
    SourcesOverview,
    SubpageRoute,
)
from tui.pages.parts.page import Page
lazy from tui.pages.clusters import ClusterFilmsPage, ClustersPage
lazy from tui.pages.diary import SeenPage, ViewingsPage
lazy from tui.pages.film import FilmPage
lazy from tui.pages.filmmaker import FilmmakerPage
lazy from tui.pages.fine_clusters import FineClustersPage
lazy from tui.pages.lists import ListsPage
lazy from tui.pages.movie_night import MovieNightPage
lazy from tui.pages.rate import RatePage
lazy from tui.pages.review import ReviewPage
lazy from tui.pages.section import SectionPage
lazy from tui.pages.similar import SimilarPage
lazy from tui.pages.sources import SourceItemsPage, SourcesPage
lazy from tui.pages.stats import BarFilmsPage, StatsPage
lazy from tui.pages.watchlist import WatchlistPage

# The tabs that have several views, and the view that each starts on.
FIRST_VIEWS = {"Clusters": Destination.GENRE_CLUSTERS, "Diary": Destination.VIEWINGS}


def page_of_tab(tab: str, session: Session, night: MovieNight) -> Page[Any]:
    """For any tab except the first, which Navigation creates, and those in `FIRST_VIEWS`."""
    match tab:
        case "Rate":
            return RatePage(session)
        case "Watchlist":
            return WatchlistPage(session)
        case "Stats":
            return StatsPage(session)
        case "Movie night":
            return MovieNightPage(session, night)
    raise KeyError(tab)


def page_of_view(view: Destination, session: Session) -> Page[Any]:
    """For the views that the Tab key switches between."""
    match view:
        case Destination.GENRE_CLUSTERS:
            return ClustersPage(session)
        case Destination.FINE_CLUSTERS:
            return FineClustersPage(session)
        case Destination.VIEWINGS:
            return ViewingsPage(session)
        case Destination.SEEN:
            return SeenPage(session)
        case Destination.REVIEW:
            return ReviewPage(session)
    raise KeyError(view)


def pages_of_lists(route: ListsOverview, session: Session) -> list[Page[Any]]:
    overview = ListsPage(session, route.at)
    return [overview, WatchlistPage(session, route.at)] if route.opened else [overview]


def page_of_route(route: SubpageRoute, session: Session) -> Page[Any]:
    """For a page that opens over another, and that Esc closes."""
    match route:
        case OneFilm():
            return FilmPage(session, route.film)
        case SimilarTo():
            return SimilarPage(session, route.film)
        case InSection():
            return SectionPage(session, route.section)
        case FilmsOf():
            return FilmmakerPage(session, route.name)
        case InCluster():
            return ClusterFilmsPage(session, route.cluster)
        case FilmsInBar():
            return BarFilmsPage(session, route)
        case SourcesOverview():
            return SourcesPage(route.context, route.jobs)
        case InSource():
            return SourceItemsPage(route.context, route.source)
        case _:
            assert_never(route)
