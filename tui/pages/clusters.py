"""Clusters: the genre clusters at some level of detail, and the films inside a cluster of either sort."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar

from engine.catalogue.film import Film
from engine.discover.clusters import ErrorCurve, within
from engine.errors import MatineeError
from engine.recommend.clusters import Cluster
from engine.session.session import Session
from engine.state.values import Card
from engine.text import counted
from tui.model.actions import Action, with_hint
from tui.model.requests import Destination, Go, InCluster, Picks, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, secondary, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.by_name import go_to_by_name
from tui.pages.parts.film_list_page import RankedPage
from tui.pages.parts.page import ListPage, after, views_line
from tui.render.charts import bar, columns
from tui.render.fitting import fitted

if TYPE_CHECKING:
    from engine.recommend.fine.clusters import FineCluster

_TALL = 26
_VIEWS = {Destination.GENRE_CLUSTERS: "By genre", Destination.FINE_CLUSTERS: "Fine clusters"}


class _Order(StrEnum):
    FOR_YOU = "best for you"
    KNOWN = "best known"
    RATED = "best rated"


def short_picks(cards: Sequence[Card], width: int) -> list[Line]:
    return [fitted([secondary(f"{card.pick.stars:.1f} "), plain(card.film.label)], width) for card in cards]


class ClusterViews:
    """The two views that Tab goes between."""

    place: ClassVar[Destination | None]

    def heading(self) -> Line:
        return views_line(list(_VIEWS.values()), int(self.place is Destination.FINE_CLUSTERS))

    def do_next_view(self) -> Request:
        return Go(next(place for place in _VIEWS if place != self.place))

    def do_previous_view(self) -> Request:
        return self.do_next_view()

    def do_show_view(self, position: str) -> Request:
        return Go(list(_VIEWS)[int(position)])


class ClustersPage(ClusterViews, ListPage[Cluster, Cluster]):
    place = Destination.GENRE_CLUSTERS

    @property
    def level(self) -> int:
        return self.session.clusters.level

    @property
    def query(self) -> Hashable:
        return self.level

    def load(self) -> list[Cluster]:
        return self.session.clusters.largest_first(self.level)

    def do_filter(self) -> Request:
        return go_to_by_name(self.cursor, lambda cluster: cluster.name)

    def key(self, item: Cluster) -> Hashable:
        return item.number

    def rows(self, items: Sequence[Cluster]) -> Sequence[Cluster]:
        return items

    def examples(self, cluster: Cluster) -> Line:
        return [dim(dotted(*self.session.clusters.examples(cluster)))]

    def cluster(self) -> Cluster:
        if (current := self.cursor.current) is None:
            raise MatineeError("This library has no clusters.")
        return current

    def aside(self) -> Line:
        return [key("<"), dim(" fewer   more "), key(">")]

    def list_title(self) -> str:
        return f"{len(self.cursor.items)} genre clusters, largest first" if self.cursor.items else "Genre clusters"

    def columns(self) -> Sequence[ListColumn[Cluster]]:
        clusters = [each for each in self.cursor.items if isinstance(each, Cluster)]
        best = max(clusters, key=lambda cluster: cluster.adjusted_mean or 0, default=None)

        def your_mean(cluster: Cluster) -> Line:
            if not cluster.mean:
                return BLANK
            return [yours(f"{'★' if cluster is best else ' '}{cluster.mean:.1f}"), dim(f" ({cluster.rated:,})")]

        return [
            ListColumn("Cluster", lambda cluster: [plain(cluster.name)], width=16, share=2, widest=34),
            ListColumn("Films", lambda cluster: [dim(f"{cluster.size:,}")], width=6, right=True),
            ListColumn(" You", your_mean, width=12),
            ListColumn("Best known", self.examples, width=20, share=3, from_width=72),
        ]

    def detail(self, item: Cluster) -> Detail:
        recommendations, curve, is_tall = (
            self.session.recommendations,
            self.session.clusters.curve(),
            len(self.viewport.rows) >= _TALL,
        )
        genres, curve_height = (8, 6) if is_tall else (4, 3)
        cards = recommendations.cards(recommendations.picks(12 if is_tall else 5, within(item)))

        def body(width: int) -> list[Line]:
            genre_shares: list[Line] = [
                [plain(genre.ljust(12)), yours(bar(share, max(width - 17, 1))), dim(f"{share:>5.0%}")]
                for genre, share in item.genre_shares[:genres]
            ]
            picks = [[strong("Best for you")], *short_picks(cards, width)]
            return [*genre_shares, BLANK, *_curve(curve, item.level, width, curve_height), BLANK, *picks]

        mean = f"you average {item.mean:.2f} in {item.rated:,}" if item.mean else "none rated"
        summary = [[strong(item.name)], [dim(f"{counted(item.size, 'film')}, {mean}")]]
        return Detail(subject=item.number, title="Cluster", summary=summary, body=body)

    def note(self) -> str:
        return "" if self.trouble else "SSE is how mixed the clusters are. At ◆, one more would cut it by under 20%."

    def hints(self) -> Sequence[str | Action]:
        return (
            with_hint("open", "films"),
            "for_cluster",
            with_hint("next_view", "fine clusters"),
            with_hint("dial_down", "fewer"),
            "dial_up",
            "find",
            "next_screen",
        )

    def do_open(self) -> Request:
        return Go(InCluster(self.cluster()))

    def do_for_cluster(self) -> Request:
        return Go(Picks(within(self.cluster())))

    def do_dial_up(self) -> None:
        self._turn(1)

    def do_dial_down(self) -> None:
        self._turn(-1)

    def _turn(self, by: int) -> None:
        heir = self.session.clusters.change_level(by, self.cluster())
        self.refresh()
        self.cursor.go_to(self.session.clusters.at_level(self.level)[heir])


def _curve(curve: ErrorCurve, level: int, width: int, height: int) -> list[Line]:
    """The errors at each level, with the level shown and the 20% rule's marked."""
    every, count = list(curve.errors), max(min(width, len(curve.errors)), 1)
    levels = [every[at * (len(every) - 1) // max(count - 1, 1)] for at in range(count)]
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


class ClusterFilmsPage(RankedPage):
    def __init__(self, session: Session, cluster: Cluster | FineCluster) -> None:
        super().__init__(session)
        self._cluster, self._order = cluster, _Order.FOR_YOU

    @property
    def query(self) -> Hashable:
        return self.filters, self._order

    def load(self) -> list[Film]:
        clustering, cluster = self.session.clusters, self._cluster
        if isinstance(cluster, Cluster):
            self._cluster = clustering.at_level(cluster.level)[cluster.number]
        else:
            self._cluster = clustering.current(cluster) or cluster
        recommendations, filters = self.session.recommendations, within(self._cluster, self.filters)
        if self._order == _Order.FOR_YOU:
            return recommendations.picks(self.wanted, filters)
        return recommendations.best_known(self.wanted, filters, by_stars=self._order == _Order.RATED)

    def heading(self) -> Line:
        cluster = self._cluster
        mean = f"you {cluster.mean:.2f} ({cluster.rated:,})" if cluster.mean else ""
        return [strong(cluster.name), dim(f"  {dotted(counted(cluster.size, 'film'), mean)}")]

    def list_title(self) -> str:
        return self._order.capitalize()

    def hints(self) -> Sequence[str]:
        return ("back", "rate", "want", "for_cluster", "order", "filter", "log", "hide")

    def do_order(self) -> None:
        self._order = after(list(_Order), self._order)

    def do_for_cluster(self) -> Request:
        return Go(Picks(within(self._cluster)))
