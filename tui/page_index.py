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

# The tabs that have several views, and the view that each starts on.
FIRST_VIEWS = {"Clusters": Destination.GENRE_CLUSTERS, "Diary": Destination.VIEWINGS}


def page_of_tab(tab: str, session: Session, night: MovieNight) -> Page[Any]:
    """For any tab except the first, which Navigation creates, and those in `FIRST_VIEWS`."""
    match tab:
        case "Rate":
            from tui.pages.rate import RatePage

            return RatePage(session)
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


def page_of_view(view: Destination, session: Session) -> Page[Any]:
    """For the views that the Tab key switches between."""
    match view:
        case Destination.GENRE_CLUSTERS:
            from tui.pages.clusters import ClustersPage

            return ClustersPage(session)
        case Destination.FINE_CLUSTERS:
            from tui.pages.fine_clusters import FineClustersPage

            return FineClustersPage(session)
        case Destination.VIEWINGS:
            from tui.pages.diary import ViewingsPage

            return ViewingsPage(session)
        case Destination.SEEN:
            from tui.pages.diary import SeenPage

            return SeenPage(session)
        case Destination.REVIEW:
            from tui.pages.review import ReviewPage

            return ReviewPage(session)
    raise KeyError(view)


def pages_of_lists(route: ListsOverview, session: Session) -> list[Page[Any]]:
    from tui.pages.lists import ListsPage
    from tui.pages.watchlist import WatchlistPage

    overview = ListsPage(session, route.at)
    return [overview, WatchlistPage(session, route.at)] if route.opened else [overview]


def page_of_route(route: SubpageRoute, session: Session) -> Page[Any]:
    """For a page that opens over another, and that Esc closes."""
    match route:
        case OneFilm():
            from tui.pages.film import FilmPage

            return FilmPage(session, route.film)
        case SimilarTo():
            from tui.pages.similar import SimilarPage

            return SimilarPage(session, route.film)
        case InSection():
            from tui.pages.section import SectionPage

            return SectionPage(session, route.section)
        case FilmsOf():
            from tui.pages.filmmaker import FilmmakerPage

            return FilmmakerPage(session, route.name)
        case InCluster():
            from tui.pages.clusters import ClusterFilmsPage

            return ClusterFilmsPage(session, route.cluster)
        case FilmsInBar():
            from tui.pages.stats import BarFilmsPage

            return BarFilmsPage(session, route)
        case SourcesOverview():
            from tui.pages.sources import SourcesPage

            return SourcesPage(route.context, route.jobs)
        case InSource():
            from tui.pages.sources import SourceItemsPage

            return SourceItemsPage(route.context, route.source)
        case _:
            assert_never(route)
