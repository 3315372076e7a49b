"""The part that lets `o` sort a list of picks."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from engine.catalogue.film import Film
from engine.recommend.pick_order import AS_RECOMMENDED, PickOrder, PickSorting
from engine.session.session import Session
from tui.model.styled_text import dotted
from tui.model.view import View
from tui.pages.parts.film_list_page import BATCH
from tui.pages.parts.switches import SortOrder

_TITLES = {PickOrder.PREDICTED: "by predicted stars", PickOrder.YEAR: "by year", PickOrder.LENGTH: "by length"}


class PickSort(SortOrder[StrEnum]):
    """`o` goes through the page's own orders, and then sorts the first of them in each of the ways in `sorts`."""

    def __init__(
        self,
        session: Session,
        own_orders: Sequence[StrEnum] = (PickOrder.BEST,),
        sorts: Sequence[PickOrder] = tuple(_TITLES),
    ) -> None:
        super().__init__(session, [*own_orders, *sorts])

    @property
    def sorting(self) -> PickSorting:
        return PickSorting(self.order if isinstance(self.order, PickOrder) else PickOrder.BEST, self.is_reversed)

    def films(
        self,
        best: Callable[[int], list[Film]],
        n: int,
        stars: Callable[[Sequence[Film]], Sequence[float]] | None = None,
    ) -> list[Film]:
        """The best `n` films. A sorted list stays at one batch, since more films would not go at its end."""
        films = best(n if self.sorting == AS_RECOMMENDED else BATCH)
        return self.sorting.applied(films, stars or self._session.recommendations.stars)

    def adjust(self, view: View) -> View:
        view = super().adjust(view)
        if view.listing is None:
            return view
        title = dotted(view.listing.title, _TITLES.get(self.sorting.order, ""), "reversed" if self.is_reversed else "")
        return view._replace(listing=view.listing._replace(title=title))
