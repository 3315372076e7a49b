"""Clusters: the genre clusters at a chosen level of detail, and the films in one genre or fine cluster."""

from collections.abc import Hashable
from enum import StrEnum

from engine.catalogue.film import Film
from engine.discover.clusters import ErrorCurve, within
from engine.recommend.clusters import Cluster
from engine.session.session import Session
from engine.text import counted
from tui.model.actions import with_hint
from tui.model.requests import Destination, Go, Picks, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, secondary, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.cluster_keys import CLUSTER_VIEWS, ClusterKeys, current_cluster
from tui.pages.parts.film_detail import pick_lines
from tui.pages.parts.film_list_page import FILMS, Batches, FilmListPage
from tui.pages.parts.page import ListTable, Page, PageText
from tui.pages.parts.pick_sort import PickSort
from tui.pages.parts.switches import ViewTabs
from tui.render.charts import bar, columns
lazy from engine.recommend.fine.clusters import FineCluster

# With this many rows, the pane has room for more genres and picks, and for a taller chart.
_TALL_WINDOW = 26
_HINTS = (
    with_hint("open", "films"), "for_cluster", with_hint("next_view", "fine clusters"), with_hint("dial_down", "fewer"),
    "dial_up", "find", "next_screen",
)  # fmt: skip


class ClustersPage(Page[Cluster]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, key=lambda cluster: cluster.number)
        self._tabs = self._add(ViewTabs(Destination.GENRE_CLUSTERS, lambda: CLUSTER_VIEWS))
        self._add(ClusterKeys(self))

    def settings(self) -> Hashable:
        return self.session.clusters.level

    def load(self) -> list[Cluster]:
        return self.session.clusters.largest_first(self.session.clusters.level)

    def text(self) -> PageText:
        count = len(self.cursor.items)
        return PageText(
            heading=self._tabs.heading(),
            aside=[key("<"), dim(" fewer   more "), key(">")],
            list_title=f"{count} genre clusters, largest first" if count else "Genre clusters",
            note="" if self.error else "Films are grouped by genre. ★ marks the group that you rate highest.",
            hints=_HINTS,
        )

    def table(self) -> ListTable[Cluster, Cluster]:
        clusters = [each for each in self.cursor.items if isinstance(each, Cluster)]
        favourite = max(clusters, key=lambda cluster: cluster.adjusted_mean or 0, default=None)

        def your_mean(cluster: Cluster) -> Line:
            if not cluster.mean:
                return BLANK
            return [yours(f"{'★' if cluster is favourite else ' '}{cluster.mean:.1f}"), dim(f" ({cluster.rated:,})")]

        def examples(cluster: Cluster) -> Line:
            return [dim(dotted(*self.session.clusters.examples(cluster)))]

        return ListTable(
            [
                ListColumn("Cluster", lambda cluster: [plain(cluster.name)], width=16, share=2, widest=34),
                ListColumn("Films", lambda cluster: [dim(f"{cluster.size:,}")], width=6, right=True),
                ListColumn(" You", your_mean, width=12),
                ListColumn("Best known", examples, width=20, share=3, from_width=72),
            ]
        )

    def detail(self, item: Cluster) -> Detail:
        recommendations, curve = self.session.recommendations, self.session.clusters.curve()
        genres, chart_height, picks = (8, 6, 12) if len(self.viewport.rows) >= _TALL_WINDOW else (4, 3, 5)
        cards = recommendations.cards(recommendations.picks(picks, within(item)))

        def body(width: int) -> list[Line]:
            genre_shares: list[Line] = [
                [plain(genre.ljust(12)), yours(bar(share, max(width - 17, 1))), dim(f"{share:>5.0%}")]
                for genre, share in item.genre_shares[:genres]
            ]
            chart = _error_chart(curve, item.level, width, chart_height)
            return [*genre_shares, *pick_lines("Best for you", cards, width), BLANK, *chart]

        rated = f"{item.rated:,}" if item.mean else "none"
        summary = [[strong(item.name)], [dim(f"{counted(item.size, 'film')}, {rated} rated")]]
        if item.mean:
            summary.append([dim(f"Your average is {item.mean:.2f}")])
        return Detail(subject=item.number, title="Cluster", summary=summary, body=body)

    def do_dial_up(self) -> None:
        self._change_level(1)

    def do_dial_down(self) -> None:
        self._change_level(-1)

    def _change_level(self, by: int) -> None:
        """The cursor goes to the cluster that takes over from the current one."""
        clusters = self.session.clusters
        successor = clusters.change_level(by, current_cluster(self))
        self.refresh()
        self.cursor.go_to(clusters.at_level(clusters.level)[successor])


def _error_chart(curve: ErrorCurve, level: int, width: int, height: int) -> list[Line]:
    """The error at each level. It marks the current level, and the one where the 20% rule stops."""
    all_levels, count = list(curve.errors), max(min(width, len(curve.errors)), 1)
    levels = [all_levels[at * (len(all_levels) - 1) // max(count - 1, 1)] for at in range(count)]
    here, stop = (min(range(count), key=lambda at: abs(levels[at] - each)) for each in (level, curve.stop))
    axis = ["─"] * count
    axis[stop], axis[here] = "◆", "▲"
    bars = columns([curve.errors[each] for each in levels], height)
    return [
        [strong("How mixed"), dim(f" at ▲ {level}: SSE {curve.errors[level]:,.1f}")],
        *([secondary(line[:here]), yours(line[here]), secondary(line[here + 1 :])] for line in bars),
        [dim("".join(axis))],
        [dim(f"◆ the 20% rule stops at {curve.stop}")],
    ]


class _ClusterOrder(StrEnum):
    FOR_YOU = "best for you"
    KNOWN = "best known"
    RATED = "best rated"


class ClusterFilmsPage(FilmListPage[Film]):
    def __init__(self, session: Session, cluster: Cluster | FineCluster) -> None:
        super().__init__(session, FILMS)
        self._cluster = cluster
        self._batches = self._add(Batches(self))
        self._sort = self._add(PickSort(session, list(_ClusterOrder)))

    def load(self) -> list[Film]:
        clusters, cluster = self.session.clusters, self._cluster
        # The heading shows the user's average in the cluster, which a rating changes.
        if isinstance(cluster, Cluster):
            self._cluster = clusters.at_level(cluster.level)[cluster.number]
        else:
            self._cluster = clusters.current(cluster) or cluster
        return self._sort.films(self._best_films, self._batches.size)

    def text(self) -> PageText:
        cluster = self._cluster
        rated = f"{cluster.rated:,} rated, your average {cluster.mean:.2f}" if cluster.mean else ""
        return PageText(
            heading=[strong(cluster.name), dim(f"  {dotted(counted(cluster.size, 'film'), rated)}")],
            list_title=self._order.capitalize(),
            hints=("back", "rate", "want", "for_cluster", "order", "filter", "log", "hide"),
        )

    def do_for_cluster(self) -> Request:
        return Go(Picks(within(self._cluster)))

    @property
    def _order(self) -> _ClusterOrder:
        return self._sort.order if isinstance(self._sort.order, _ClusterOrder) else _ClusterOrder.FOR_YOU

    def _best_films(self, n: int) -> list[Film]:
        recommendations, filters = self.session.recommendations, within(self._cluster, self.filters)
        if self._order == _ClusterOrder.FOR_YOU:
            return recommendations.picks(n, filters)
        return recommendations.best_known(n, filters, by_stars=self._order == _ClusterOrder.RATED)
