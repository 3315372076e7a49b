"""Rate: search for films and people, or go through films the person has probably seen."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from engine.catalogue.film import Film, Filmmaker
from engine.errors import MatineeError
from engine.profiles.linking.finder import own_film
from engine.session.session import Session
from engine.state.values import Card
from engine.text import counted
from tui.model.requests import Destination, FilmsOf, Go, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, strong
from tui.model.view import Banner, Detail, ListColumn
from tui.pages.parts.film_columns import card_columns, is_new, last_column
from tui.pages.parts.film_list_page import CardsPage, Growing
from tui.render.wording import download_hint

_RESULTS, _BEFORE_PEOPLE, _BEFORE_ADD, _PEOPLE = 40, 3, 5, 3

_Found = Film | Filmmaker


def _work(person: Filmmaker) -> str:
    directed = f"directed {counted(person.directed, 'film')}" if person.directed else ""
    return dotted(directed, f"in {counted(person.acted, 'film')}" if person.acted else "")


def _line(person: Filmmaker) -> Line:
    return [key("›     "), plain(person.name), dim(f"  {_work(person)}")]


class RatePage(Growing[_Found, Card], CardsPage[_Found]):
    search = ""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._skipped: list[Film] = []
        self._missed = False

    @property
    def _text(self) -> str:
        return (self.search or "").strip()

    @property
    def query(self) -> Hashable:
        return self.filters, self._text

    @property
    def version(self) -> Hashable:
        return super().version, len(self._skipped)

    def load(self) -> Sequence[_Found]:
        self._missed = False
        if not self._text:
            return self.session.recommendations.questions(self.wanted, self._skipped, self.filters)
        found = self.session.search(self._text, _RESULTS)
        items: list[_Found] = list(found.films)
        at = _BEFORE_PEOPLE if found.convincing else 0
        items[at:at] = found.people[:_PEOPLE]
        self._missed = not (found.convincing or (found.people and " " in self._text))
        with suppress(MatineeError):
            # Where a good match leads, Add still has to be in view.
            items.insert(0 if self._missed else _BEFORE_ADD, own_film(self._text))
        return items

    def key(self, item: _Found) -> Hashable:
        return item.name if isinstance(item, Filmmaker) else item.key

    def film_of(self, item: _Found) -> Film:
        if isinstance(item, Filmmaker):
            raise MatineeError(f"Enter lists the films of {item.name}.")
        return item

    def subject(self) -> Film:
        film = super().subject()
        return self.session.film_named(self._text, new=True) if is_new(film) else film

    def present(self, item: _Found) -> _Found | None:
        if isinstance(item, Filmmaker):
            return item
        if is_new(item):
            return self.session.current_film(self.session.film_named(self._text, new=True)) or item
        return self.session.current_film(item)

    def point_at(self, film: Film) -> None:
        self.cursor.pin(film)

    def rows(self, items: Sequence[_Found]) -> Sequence[Card | Banner]:
        cards = iter(super().rows([item for item in items if isinstance(item, Film)]))
        return [Banner(_line(item)) if isinstance(item, Filmmaker) else next(cards) for item in items]

    def columns(self) -> Sequence[ListColumn[Card]]:
        library = self.session.library
        also: ListColumn[Card] = last_column(library, "Also", lambda card: [dim(", ".join(card.film.other_titles[:1]))])
        return [*card_columns(library)[:-1], also]

    def work_ahead(self) -> bool:
        return False

    def detail(self, item: _Found) -> Detail:
        if isinstance(item, Filmmaker):
            known = [BLANK, [dim("Known for "), plain(", ".join(item.known_for))], BLANK]
            body = [*known, [plain("Enter lists their films.")]]
            return Detail(item.name, "Person", summary=[[strong(item.name)], [dim(_work(item))]], body=body)
        if not is_new(item):
            return super().detail(item)
        body = [BLANK, [plain("Rate it, log it or press Enter, and it becomes a film of your own.")]]
        if not item.year:
            advice = "Type its year after the title, and it links up by itself when a larger catalogue has it."
            body += [BLANK, [plain(advice)]]
        return Detail(subject=item.key, title="Film", summary=[[strong(f"Add {item.label}")]], body=body)

    def list_title(self) -> str:
        return f"Among {self.session.library.films:,} films" if self._text else "Films you have probably seen"

    def hints(self) -> Sequence[str]:
        return ("rate", "half_up", "skip", "find", "log", "want", "next_screen", "seen", "similar", "undo")

    def note(self) -> str:
        return download_hint(self.session.library, "Not there?") if self._missed else ""

    def when_empty(self) -> str:
        if self.filters.narrows and not self._text:
            return super().when_empty()
        return "No film has that id." if self._text else "No films are left to ask about. / finds any film."

    def offers(self, action: str) -> bool:
        return action != "filter" or not self._text

    def do_open(self) -> Request:
        item = self.item()
        if isinstance(item, Filmmaker):
            return Go(FilmsOf(item.name))
        return self.did(self.session.edits.add(self.subject())) if is_new(item) else super().do_open()

    def do_skip(self) -> Request:
        if not (self._text or self.subject().row is None or self.record()):
            self._skipped.append(self.subject())
            self.refresh()
        return self.move(1)

    def do_back(self) -> Request:
        return super().do_back() if self.filters.narrows and not self._text else Go(Destination.OUT_OF_SEARCH)
