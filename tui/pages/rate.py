"""Rate: search for films and people, or go through films that the user has probably seen."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from engine.catalogue.film import Film, Filmmaker
from engine.errors import MatineeError
from engine.profiles.linking.finder import own_film
from engine.session.session import Session
from engine.state.values import Card
from engine.text import counted
from tui.model.requests import FilmsOf, Go, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, strong
from tui.model.view import Banner, Detail
from tui.pages.parts.film_columns import FilmRow, card_columns, is_unsaved, last_column
from tui.pages.parts.film_list_page import Batches, FilmListPage, ItemKind
from tui.pages.parts.page import ListTable, PageText
from tui.pages.parts.text_inputs import QueryScope, SearchLine
from tui.render.wording import download_hint

_MOST_FILMS, _MOST_PEOPLE = 40, 3
# Below a good match, the people and the "Add" row are put at these positions, so that they are still in view.
_PEOPLE_AT, _ADD_AT = 3, 5

_Result = Film | Filmmaker


def _film_of(session: Session, result: _Result) -> Film:
    if isinstance(result, Filmmaker):
        raise MatineeError(f"Enter lists the films of {result.name}.")
    return result


_RESULTS: ItemKind[_Result] = ItemKind(
    key=lambda result: result.name if isinstance(result, Filmmaker) else result.key,
    film=_film_of,
    reload=lambda session, result: result if isinstance(result, Filmmaker) else session.current_film(result),
    point_at=lambda session, cursor, film: cursor.pin(film),
    scope=QueryScope.CATALOGUE,
)


class RatePage(FilmListPage[_Result]):
    _prepares_reasons = False

    def __init__(self, session: Session) -> None:
        super().__init__(session, _RESULTS)
        self._search = self._add(SearchLine(always_open=True))
        self._batches = self._add(Batches(self))
        self._skipped: list[Film] = []
        self._has_no_good_match = False

    def version(self) -> Hashable:
        return super().version(), len(self._skipped)

    def load(self) -> Sequence[_Result]:
        self._has_no_good_match = False
        if not (typed := self._search.text):
            return self.session.recommendations.questions(self._batches.size, self._skipped, self.filters)
        found = self.session.search(typed, _MOST_FILMS)
        results: list[_Result] = list(found.films)
        at = _PEOPLE_AT if found.convincing else 0
        results[at:at] = found.people[:_MOST_PEOPLE]
        self._has_no_good_match = not (found.convincing or (found.people and " " in typed))
        with suppress(MatineeError):  # the text may not be a valid title
            results.insert(0 if self._has_no_good_match else _ADD_AT, own_film(typed))
        return results

    def text(self) -> PageText:
        library = self.session.library
        text = PageText(
            heading=BLANK,
            list_title="Films you have probably seen",
            note=download_hint(library, "Not there?") if self._has_no_good_match else "",
            hints=("rate", "half_up", "skip", "find", "log", "want", "next_screen", "seen", "similar", "undo"),
            when_empty="No films are left to ask about. Press / to find any film.",
        )
        if not self._search.text:
            return text
        # Any other search lists at least the "Add" row.
        no_id = "No film has that id."
        return text._replace(list_title=f"Searching {library.films:,} films", when_empty=no_id, when_no_match=no_id)

    def table(self) -> ListTable[_Result, FilmRow[Card]]:
        def rows(results: Sequence[_Result]) -> list[FilmRow[Card] | Banner]:
            films = iter(self._card_rows([each for each in results if isinstance(each, Film)]))
            return [_person_row(each) if isinstance(each, Filmmaker) else next(films) for each in results]

        def other_title(row: FilmRow[Card]) -> Line:
            return [dim(self.session.recommendations.other_title(row.film, self._search.text))]

        return ListTable([*card_columns(self.session)[:-1], last_column(self.session, "Also", other_title)], rows)

    def detail(self, item: _Result) -> Detail:
        if isinstance(item, Filmmaker):
            known_for = [dim("Known for "), plain(", ".join(item.known_for))]
            body = [BLANK, known_for, BLANK, [plain("Enter lists their films.")]]
            return Detail(item.name, "Person", summary=[[strong(item.name)], [dim(_career(item))]], body=body)
        if not is_unsaved(item):
            return super().detail(item)
        body = [BLANK, [plain("Rate it, log it or press Enter to add it as a film of your own.")]]
        if not item.year:
            advice = "Type its year after the title, so that it can be matched when a larger catalogue has it."
            body += [BLANK, [plain(advice)]]
        return Detail(subject=item.key, title="Film", summary=[[strong(f"Add {item.label}")]], body=body)

    def current_film(self) -> Film:
        film = super().current_film()
        return self._typed_film() if is_unsaved(film) else film

    def offers(self, action: str) -> bool:
        return action != "filter" or not self._search.text

    def do_open(self) -> Request:
        item = self.current_item()
        if isinstance(item, Filmmaker):
            return Go(FilmsOf(item.name))
        if is_unsaved(item):
            return self._report(self.session.edits.add(self.current_film()))
        return self._film_keys.do_open()

    def do_skip(self) -> Request:
        if not (self._search.text or self.current_film().row is None or self._film_keys.record()):
            self._skipped.append(self.current_film())
            self.refresh()
        return self.move(1)

    def do_back(self) -> Request:
        return super().do_back() if self.filters.narrows and not self._search.text else self._search.cancel()

    def _reload(self, item: _Result) -> _Result | None:
        if isinstance(item, Film) and is_unsaved(item):
            return self.session.current_film(self._typed_film()) or item
        return super()._reload(item)

    def _typed_film(self) -> Film:
        return self.session.film_named(self._search.text, new=True)


def _career(person: Filmmaker) -> str:
    return dotted(*(f"{job}, {counted(films, 'film')}" for job, films in person.jobs))


def _person_row(person: Filmmaker) -> Banner:
    return Banner([key("›     "), plain(person.name), dim(f"  {_career(person)}")])
