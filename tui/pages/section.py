"""One section of For you, as a full list."""

from engine.catalogue.film import Film
from engine.discover.front_page.sections import Section
from engine.session.session import Session
from tui.model.styled_text import strong
from tui.pages.parts.film_list_page import FILMS, Batches, FilmListPage
from tui.pages.parts.page import PageText
from tui.pages.parts.pick_sort import PickSort
from tui.pages.parts.text_inputs import QueryScope


class SectionPage(FilmListPage[Film]):
    def __init__(self, session: Session, section: Section) -> None:
        super().__init__(session, FILMS._replace(scope=QueryScope.PICKS))
        self._section = section
        self._batches = self._add(Batches(self))
        self._sort = self._add(PickSort(session))

    def load(self) -> list[Film]:
        full_list = self.session.front_page.full_list
        return self._sort.films(lambda n: full_list(self._section, n, self.filters), self._batches.size)

    def _because(self, film: Film) -> list[str]:
        return self.session.front_page.because(self._section, film)

    def text(self) -> PageText:
        return PageText(
            heading=[strong(self._section.title)],
            list_title="Picks",
            note=self._section.about,
            hints=("back", "rate", "want", "hide", "filter", "order", "log", "similar"),
            when_empty="No film is left in this section. Esc goes back.",
        )
