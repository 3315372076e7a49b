"""What the two views of Clusters share."""

from typing import Any

from engine.discover.clusters import within
from engine.errors import MatineeError
from tui.model.requests import Destination, Go, InCluster, Picks, Request
from tui.pages.parts.page import Page, PagePart

CLUSTER_VIEWS = {Destination.GENRE_CLUSTERS: "By genre", Destination.FINE_CLUSTERS: "Fine clusters"}


def current_cluster[Item](page: Page[Item]) -> Item:
    if (current := page.cursor.current) is None:
        raise MatineeError(page.error or "This library has no clusters.")
    return current


class ClusterKeys(PagePart):
    """The keys that act on the cluster under the cursor."""

    def __init__(self, page: Page[Any]) -> None:
        self._page = page

    def do_filter(self) -> Request:
        return self._page.cursor.choose_by_name(lambda cluster: cluster.name)

    def do_open(self) -> Request:
        return Go(InCluster(current_cluster(self._page)))

    def do_for_cluster(self) -> Request:
        return Go(Picks(within(current_cluster(self._page))))
