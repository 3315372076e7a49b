"""The fine clusters: kinds of film, grouped into those that the user loves and those still to try."""

from functools import partial
from itertools import groupby

from engine.discover.clusters import within
from engine.recommend.fine.clusters import FineCluster
from engine.session.session import Session
from engine.text import counted
from tui.model.actions import with_hint
from tui.model.requests import Destination
from tui.model.styled_text import BLANK, Line, dim, dotted, plain, secondary, strong, yours
from tui.model.view import Detail, Heading, ListColumn
from tui.pages.parts.cluster_keys import CLUSTER_VIEWS, ClusterKeys
from tui.pages.parts.film_detail import pick_lines
from tui.pages.parts.page import ListTable, Page, PageText
from tui.pages.parts.switches import ViewTabs

_LINES_ABOVE_PICKS = 9


def examples_cell(session: Session, cluster: FineCluster) -> Line:
    return [dim(dotted(*(film.title for film in session.clusters.example_films(cluster))))]


def example_lines(session: Session, cluster: FineCluster) -> list[Line]:
    return [[plain(film.label)] for film in session.clusters.example_films(cluster)]


class FineClustersPage(Page[FineCluster]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, key=lambda cluster: cluster.name)
        self._tabs = self._add(ViewTabs(Destination.FINE_CLUSTERS, lambda: CLUSTER_VIEWS))
        self._add(ClusterKeys(self))

    def load(self) -> list[FineCluster | Heading]:
        clusters = self.session.clusters.fine()
        if not clusters[0].standing.is_personal:
            return list(clusters)
        items: list[FineCluster | Heading] = []
        for standing, group in groupby(clusters, key=lambda cluster: cluster.standing):
            items += [Heading(standing.heading), *group]
        return items

    def text(self) -> PageText:
        count = sum(isinstance(item, FineCluster) for item in self.cursor.items)
        is_ungrouped = count and count == len(self.cursor.items)
        return PageText(
            heading=self._tabs.heading(),
            list_title=f"{count} kinds of film" if count else "",
            note="Rate more films to see which of these you love, and which to try." if is_ungrouped else "",
            hints=(
                with_hint("open", "films"),
                "for_cluster",
                with_hint("next_view", "by genre"),
                "find",
                "next_screen",
            ),
        )

    def table(self) -> ListTable[FineCluster, FineCluster]:
        return ListTable(
            [
                ListColumn("Cluster", lambda cluster: [plain(cluster.name)], width=30, share=1, widest=32),
                ListColumn(" You", _your_stars, width=10),
                ListColumn("Such as", partial(examples_cell, self.session), width=20, share=9, from_width=72),
            ]
        )

    def detail(self, item: FineCluster) -> Detail:
        recommendations, count = self.session.recommendations, max(len(self.viewport.rows) - _LINES_ABOVE_PICKS, 5)
        cards = recommendations.cards(recommendations.picks(count, within(item)))
        about = [[dim(f"{counted(item.size, 'film')}, {item.seen:,} seen")]]
        if item.mean:
            about.append([dim(f"Your average is {item.mean:.1f}, from {counted(item.rated, 'film')}")])
        if item.expected:
            about.append([dim(f"You would give about {item.expected:.1f}")])

        def body(width: int) -> list[Line]:
            examples = example_lines(self.session, item)
            return [BLANK, [strong("Such as")], *examples, *pick_lines("Best for you", cards, width)]

        return Detail(subject=item.name, title="Cluster", summary=[[strong(item.name)], *about], body=body)

    def _reload(self, item: FineCluster) -> FineCluster | None:
        return self.session.clusters.current(item)


def _your_stars(cluster: FineCluster) -> Line:
    if cluster.expected:
        return [secondary(f"~{cluster.expected:.1f}")]
    return [yours(f" {cluster.mean:.1f}"), dim(f" ({cluster.rated:,})")] if cluster.mean else BLANK
