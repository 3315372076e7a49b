"""The fine clusters: kinds of film, with those that the person loves and those that they have yet to try."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from engine.discover.clusters import within
from engine.errors import MatineeError
from engine.recommend.fine.clusters import FineCluster
from engine.text import counted
from tui.model.actions import Action, with_hint
from tui.model.requests import Destination, Go, InCluster, Picks, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, plain, secondary, strong, yours
from tui.model.view import Detail, Heading, ListColumn
from tui.pages.clusters import ClusterViews, short_picks
from tui.pages.parts.by_name import go_to_by_name
from tui.pages.parts.page import ListPage

_LINES_ABOVE_PICKS = 9


class FineList(ListPage[FineCluster, FineCluster]):
    def do_filter(self) -> Request:
        return go_to_by_name(self.cursor, lambda cluster: cluster.name)

    def key(self, item: FineCluster) -> Hashable:
        return item.name

    def present(self, item: FineCluster) -> FineCluster | None:
        return self.session.clusters.current(item)

    def rows(self, items: Sequence[FineCluster]) -> Sequence[FineCluster]:
        return items

    def titles(self, cluster: FineCluster) -> Line:
        return [dim(dotted(*(film.title for film in self.session.clusters.example_films(cluster))))]

    def labels(self, cluster: FineCluster) -> list[Line]:
        return [[plain(film.label)] for film in self.session.clusters.example_films(cluster)]

    def cluster(self) -> FineCluster:
        if (current := self.cursor.current) is None:
            raise MatineeError(self.trouble)
        return current


class FineClustersPage(ClusterViews, FineList):
    place = Destination.FINE_CLUSTERS

    def load(self) -> list[FineCluster | Heading]:
        clusters = self.session.clusters.fine()
        if not clusters[0].standing.is_personal:
            return list(clusters)
        items: list[FineCluster | Heading] = []
        for standing, group in groupby(clusters, key=lambda cluster: cluster.standing):
            items += [Heading(standing.heading), *group]
        return items

    def list_title(self) -> str:
        count = sum(isinstance(item, FineCluster) for item in self.cursor.items)
        return f"{count} kinds of film" if count else ""

    def columns(self) -> Sequence[ListColumn[FineCluster]]:
        def you(cluster: FineCluster) -> Line:
            if cluster.expected:
                return [secondary(f"~{cluster.expected:.1f}")]
            return [yours(f" {cluster.mean:.1f}"), dim(f" ({cluster.rated:,})")] if cluster.mean else BLANK

        return [
            ListColumn("Cluster", lambda cluster: [plain(cluster.name)], width=30, share=1, widest=32),
            ListColumn(" You", you, width=10),
            ListColumn("Such as", self.titles, width=20, share=9, from_width=72),
        ]

    def detail(self, item: FineCluster) -> Detail:
        recommendations = self.session.recommendations
        cards = recommendations.cards(
            recommendations.picks(max(len(self.viewport.rows) - _LINES_ABOVE_PICKS, 5), within(item))
        )
        about = [[dim(f"{counted(item.size, 'film')}, {item.seen:,} seen")]]
        if item.mean:
            about.append([dim(f"Your average is {item.mean:.1f}, from {counted(item.rated, 'film')}")])
        if item.expected:
            about.append([dim(f"You would give about {item.expected:.1f}")])

        def body(width: int) -> list[Line]:
            picks = [[strong("Best for you")], *short_picks(cards, width)]
            return [BLANK, [strong("Such as")], *self.labels(item), BLANK, *picks]

        return Detail(subject=item.name, title="Cluster", summary=[[strong(item.name)], *about], body=body)

    def note(self) -> str:
        if self.trouble or isinstance(self.cursor.items[0], Heading):
            return ""
        return "Rate more films to see which of these you love, and which to try."

    def hints(self) -> Sequence[str | Action]:
        return (with_hint("open", "films"), "for_cluster", with_hint("next_view", "by genre"), "find", "next_screen")

    def do_open(self) -> Request:
        return Go(InCluster(self.cluster()))

    def do_for_cluster(self) -> Request:
        return Go(Picks(within(self.cluster())))
