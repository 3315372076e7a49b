"""Finding the film that a person means, among the catalogue's and their own."""

import re
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from engine.catalogue.film import Film, Filmmaker
from engine.catalogue.index import NameKind
from engine.catalogue.search import WELL_KNOWN, Hit, Search
from engine.catalogue.titles import split_typed_year, with_article_first, without_article, words
from engine.errors import MatineeError
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.linking.own_films import OwnFilms
from engine.text import storable
lazy from engine.catalogue.matching import match

_IMDB_ID = re.compile(r"(?:https?://\S+/)?tt(\d{1,9})(?:/\S*)?", re.IGNORECASE)
# How well known an own film counts as. People look for these more often than for most films in the catalogue.
_OWN_FAME = 0.85
# A title that several films share means the one that has at least this many times more ratings than the others.
_DOMINANT_RATIO = 20


@dataclass(frozen=True)
class SearchResult:
    films: list[Film]
    # False when nothing matches well, and the film meant may not be in the catalogue at all.
    convincing: bool
    people: tuple[Filmmaker, ...] = ()


class _Named(NamedTuple):
    film: Film
    kind: NameKind


class _FilmHit(NamedTuple):
    film: Film
    hit: Hit


def own_film(text: str) -> Film:
    """A film as typed, such as "Conclave (2024)"."""
    title, year = split_typed_year(storable(text, "title"))
    if not title or _IMDB_ID.fullmatch(title):
        raise MatineeError("A film of your own needs a title, such as “Conclave (2024)”.")
    # Nobody has seen a film from years ahead, so in Blade Runner 2049 the number is not a year.
    if year and year > date.today().year + 5 and not text.rstrip().endswith((")", "]")):
        return Film(text.strip())
    return Film(title, year)


def _has_article(film: Film, article: str) -> bool:
    return any(words(title)[:1] == [article] for title in (film.title, *film.other_titles))


class Finder:
    def __init__(self, linked: LinkedProfile) -> None:
        self._linked, self._catalogue = linked, linked.library.catalogue
        self._own = OwnFilms(linked)

    def search(self, text: str, limit: int = 50) -> SearchResult:
        if by_id := self._by_id(text):
            return SearchResult(by_id, True)
        own, index = self._own.indexed()
        years = np.array([film.year or 0 for film in own], np.int16)
        own_hits = Search(index, years, np.full(len(own), _OWN_FAME, np.float32)).find(text, limit)
        hits = [_FilmHit(own[hit.row], hit) for hit in own_hits]
        hits += [_FilmHit(self._linked.film_at(hit.row), hit) for hit in self._catalogue.search.find(text, limit)]
        hits = sorted(hits, key=lambda each: -each.hit.score)[:limit]
        films = list(dict.fromkeys(each.film for each in hits))
        return SearchResult(films, convincing=any(each.hit.convincing for each in hits[:3]))

    def exactly(self, text: str, *, new: bool = False) -> Film:
        """The one film that `text` names beyond doubt. With `new`, an own film if there is no such film."""
        if by_id := self._by_id(text):
            return by_id[0]
        title, year = split_typed_year(text)
        dated = self._named(title, year, max_years_off=0 if new else 1) if year else []
        if new:
            own = [film for film in self._named(text, None) if film.own_id and own_film(text).year in (None, film.year)]
            return next(iter(dated or own), None) or own_film(text)
        films = self._dominant(dated or self._named(text, None))
        if len(films) == 1 and not self._is_safe_match(films[0]):
            films = [*self._better_known_matches(films[0], Film(title, year) if dated else Film(text)), *films]
        if len(films) == 1 and (dated or self._is_safe_match(films[0])):
            return films[0]
        raise self._not_found_error(text, films)

    def with_title(self, title: str) -> list[Film]:
        """Every film that has exactly this title, with the best known first."""
        return self._named(title, None)

    def catalogue_film(self, title: str) -> Film | None:
        """The film that `exactly` would find for a title with no year, ignoring the person's own films."""
        films = self._closest(self._in_catalogue(title), title, year=None, max_years_off=0)
        films = self._dominant(self._with_translated(films, title, year=None, max_years_off=0))
        return films[0] if len(films) == 1 and self._fame(films[0]) >= WELL_KNOWN else None

    def loosely(self, text: str) -> Film:
        """The film that `text` most likely means, for commands that change nothing."""
        try:
            return self.exactly(text)
        except MatineeError:
            found = self.search(text, 1)
            if not found.convincing:
                raise self._not_found_error(text, [], writing=False) from None
            return found.films[0]

    def _by_id(self, text: str) -> list[Film]:
        if not (found := _IMDB_ID.fullmatch(text.strip())):
            return []
        row = self._catalogue.row_of("imdb", number := int(found[1]))
        if row is not None:
            return [self._linked.film_at(row)]
        records = self._linked.profile.records
        recorded = zip(records, records.intended_details(records), strict=True)
        return [self._linked.film(records[each]) for each, details in recorded if details.get("imdb") == number]

    def _named(self, title: str, year: int | None, max_years_off: int = 0) -> list[Film]:
        """The films with exactly this title, including the person's own."""
        listed = self._in_catalogue(title)
        mine = [_Named(film, kind) for film, kind in self._own.named(title)]
        # A pending match is preferred to its candidate only if the year is typed just as it was recorded.
        pending = [each for each in mine if each.film.own_id in self._linked.links.pending and each.film.year == year]
        if pending and not any(self._linked.record(each.film) and each.film.year == year for each in listed):
            return self._closest(pending, title, year, max_years_off)
        films = self._closest(listed + [each for each in mine if each not in pending], title, year, max_years_off)
        return self._with_translated(films, title, year, max_years_off)

    def _with_translated(self, films: list[Film], title: str, year: int | None, max_years_off: int) -> list[Film]:
        """Add the films with this title in another language. They go last, so they can raise a doubt but not win it."""
        if year and any(self._years_off(film, year) == 0 for film in films):
            return films
        translated = sorted(map(self._linked.film_at, self._catalogue.translated_as(title)), key=self._fame)[::-1]
        if year:
            translated = [film for film in translated if self._years_off(film, year) <= max_years_off]
        elif films:
            translated = [film for film in translated if self._fame(film) > self._fame(films[0])]
        return list(dict.fromkeys([*films, *translated]))

    def _in_catalogue(self, title: str) -> list[_Named]:
        return [
            _Named(self._linked.film_at(row), kind) for row, kind in self._catalogue.index.films_named(title).items()
        ]

    def _closest(self, named: list[_Named], title: str, year: int | None, max_years_off: int) -> list[Film]:
        """The films whose whole title matches and whose year is nearest, with the best known first."""
        named = [each for each in named if each.kind <= NameKind.RESPELLED]
        typed = words(with_article_first(title))
        if typed != without_article(typed):
            # An article may be left out, but one that is typed counts: The Batman is not Batman.
            named = [each for each in named if (year and each.film.year == year) or _has_article(each.film, typed[0])]
        if year:
            nearest = min([max_years_off, *(self._years_off(each.film, year) for each in named)])
            named = [each for each in named if self._years_off(each.film, year) == nearest]
        # A less exact match is still a candidate if it is better known: "godfather" may mean The Godfather.
        films: dict[object, Film] = {}
        closest = NameKind.RESPELLED
        for each in sorted(named, key=lambda each: -self._fame(each.film)):
            if each.kind <= closest:
                closest, film = each.kind, each.film
                films.setdefault(film.key if film.row is None else int(self._catalogue.canonical[film.row]), film)
        return list(films.values())

    def _years_off(self, film: Film, year: int) -> int:
        return abs((film.year or 0) - year) if film.row is None else self._catalogue.years_off(film.row, year)

    def _better_known_matches(self, obscure: Film, typed: Film) -> list[Film]:
        """The well-known films that an import would match the text to, such as one whose title starts with it."""
        found = match(self._catalogue, typed)
        rows = found.candidates if found.row is None else (found.row,)
        return [
            self._linked.film_at(row) for row in rows if row != obscure.row and self._catalogue.fame[row] >= WELL_KNOWN
        ]

    def _dominant(self, films: list[Film]) -> list[Film]:
        """Only the first film, if it is far better known than the rest and none is too new to judge. Otherwise all."""
        if len(films) < 2 or films[0].row is None:
            return films
        library, (first, *rest) = self._linked.library, films
        for film in rest:
            if film.row is None or self._linked.record(film):
                return films
            too_new = (film.year or 0) > (first.year or 0) and (film.year or 0) >= library.last_year - 2
            if too_new or library.counts[film.row] * _DOMINANT_RATIO > library.counts[first.row]:
                return films
        return [first]

    def _fame(self, film: Film) -> float:
        return _OWN_FAME if film.row is None else float(self._catalogue.fame[film.row])

    def _is_safe_match(self, film: Film) -> bool:
        return not film.year or self._fame(film) >= WELL_KNOWN or self._linked.record(film) is not None

    def _not_found_error(self, text: str, films: list[Film], *, writing: bool = True) -> MatineeError:
        if len(films) == 1:
            cause = f"The only film called “{text}” is little known, so add its year if you mean it"
        elif films:
            cause = f"Several films are called “{text}”, so give the whole title and the year, or the id"
        else:
            films = self.search(text, 5).films
            cause = f"No film is called “{text}”" + (". The nearest are" if films else "")
        listed = "".join(f"\n  {film.label}  {film.imdb_id or ''}".rstrip() for film in films[:8])
        advice = "`matinee data get all` fetches more films."
        if writing:
            advice = f"To add a missing film as your own, give its title with --new. {advice}"
        return MatineeError(f"{cause}{':' if films else '.'}{listed}\n{advice}")
