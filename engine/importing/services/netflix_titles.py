"""Matching Netflix titles to films, with no year or id to help. A doubtful title is never added."""

import re
from collections import defaultdict
from datetime import date
from functools import cache
from typing import NamedTuple

from engine.catalogue.catalogue import HEARD_OF
from engine.catalogue.film import Film
from engine.catalogue.index import NAME_LENGTH, NameKind
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.titles import bare_words, title_key
from engine.errors import MatineeError
from engine.importing.batch import SkipKind, SkipRowError
from engine.importing.tables.table import Table

# In any language, an episode in the viewing activity ends in a word and a number in brackets.
_NUMBERED = re.compile(r":.*\((\D{2,15} ?\d{1,4}|\d{1,4}\.? ?\D{2,15})\)$")
_SEASON_OR_EPISODE = re.compile(r":\s([^\W\d]+\s?\d{1,3}|\d{1,3}\.?\s[^\W\d]+)(:|$)")
_IN_TWO_LANGUAGES = re.compile(r"([^:()]+) \(([^:()\d]{4,})\)")
_THE_MOVIE = (" the movie", " the film", " der film", " de film", " le film", " il film", " la película", " o filme")
_COLON = re.compile(r":\s")
_EPISODES_OF_A_SERIES = 3
# Most of what people stream is new, so a film's score is its fame plus a bonus that falls with its age when watched.
_NEW_YEARS, _NEW_BONUS, _BONUS_LOST_PER_YEAR = 2, 0.3, 0.015
_CLEAR_LEAD, _FAMOUS = 0.15, 0.6
# Netflix's copy can be a few minutes longer, because of dubbing credits.
_LONGER_CREDITS, _SAME_LENGTH, _LENGTH_BONUS = 12, 0.88, 0.2
_DISTINCTIVE_WORDS, _RECENT_YEARS = 3, 7


class _ScoredFilm(NamedTuple):
    score: float
    row: int
    age: int


class TitleMatcher:
    def __init__(self, table: Table, key: str) -> None:
        if table.context.catalogue is None:
            raise MatineeError(f"{table.path.name} is a Netflix history, which cannot be read without a library.")
        self._catalogue, self._series = table.context.catalogue, table.context.series
        self._listed, self._named = cache(self._films_listed), cache(self._films_named)
        # A looser search, in which the title may be only the part before or after a film's colon.
        self._namesakes = cache(self._catalogue.index.films_named)
        under_head = defaultdict(set)
        for title in set(table.column(table.position[key])):
            head, *rest = _COLON.split(title)
            if _NUMBERED.search(title) or self._has_episode_number(title):
                self._series.add(title_key(head))
            elif rest:
                under_head[title_key(head)].add(title)
        for head, titles in under_head.items():
            if len(titles) >= _EPISODES_OF_A_SERIES and not any(map(self._named, titles)):
                self._series.add(head)

    def _has_episode_number(self, title: str) -> bool:
        return bool(_SEASON_OR_EPISODE.search(title)) and not (self._named(title) or self._instalments(title))

    def skip_if_episode(self, title: str) -> None:
        head, *rest = _COLON.split(title)
        is_of_a_series = len(rest) > 1 or (rest and title_key(head) in self._series)
        if _NUMBERED.search(title) or (
            is_of_a_series and not self._named(title) and not title.lower().endswith(_THE_MOVIE)
        ):
            raise SkipRowError(SkipKind.TELEVISION)

    def film(self, title: str, day: str | None, *, minutes: float = 0, may_be_series: bool = False) -> Film:
        """`minutes` is the furthest that it was played to. Raises SkipRowError unless one film is clearly meant."""
        self.skip_if_episode(title)
        if may_be_series and title_key(title) in self._series:
            raise SkipRowError(SkipKind.TELEVISION)
        year = int(day[:4]) if day else date.today().year
        candidates = sorted(
            filter(None, (self._candidate(row, year, minutes) for row in self._named(title))), reverse=True
        )
        if not candidates:
            raise SkipRowError(SkipKind.UNCLEAR, self._suggestions(title, year))
        best, canonical = candidates[0], self._catalogue.canonical
        others = [each for each in candidates if canonical[each.row] != canonical[best.row]]
        # Netflix may have any version of a much-filmed story, such as Hamlet.
        is_much_filmed = (
            best.age > _NEW_YEARS and sum(self._catalogue.fame[each.row] >= HEARD_OF for each in others) > 1
        )
        rivals = [each for each in others if best.score - each.score < _CLEAR_LEAD * (1 + is_much_filmed)]
        if not rivals and best.row not in self._listed(title):
            # A translated title never wins over a film that would have been matched without it.
            listed = [each for each in others if each.row in self._listed(title)]
            rivals = [each for each in listed if self._is_likely(each, title, year, may_be_series, len(listed))]
        if rivals or not self._is_likely(best, title, year, may_be_series, len(self._named(title))):
            labels = " or ".join(self._catalogue.film(each.row).label for each in (best, *rivals[:2]))
            raise SkipRowError(SkipKind.UNCLEAR, f"it may be {labels}, or something else with that title")
        found = self._catalogue.film(best.row)
        return Film(found.title, found.year, imdb=found.imdb, tmdb=found.tmdb, runtime=found.runtime)

    def _instalments(self, title: str) -> list[int]:
        """The films that "Kill Bill: Bölüm 1" may be. In many languages one word means both part and episode."""
        head, *rest = _COLON.split(title)
        if len(rest) != 1 or not _SEASON_OR_EPISODE.search(title) or not self._namesakes(head):
            return []
        number = re.sub(r"\D", "", rest[0])
        spellings = (f"{head} {word} {number}" for word in ("", "part", "vol", "volume", "chapter"))
        return list({row: None for each in spellings for row in self._catalogue.index.films_named(each)})

    def _suggestions(self, title: str, watched_in: int) -> str:
        alike = self._instalments(title) or self._namesakes(title)
        films = sorted(filter(None, (self._candidate(row, watched_in, 0) for row in alike)), reverse=True)
        labels = " or ".join(self._catalogue.film(each.row).label for each in films[:3])
        return f"it may be {labels}" if labels else "the library has no film with that title from before that date"

    def _films_named(self, title: str) -> list[int]:
        """The films with this title, in the catalogue or in another language."""
        # The index shortens long titles, so a long one could be any of several.
        translated = self._catalogue.translated_as(title)
        is_whole = translated and len(title_key(title)) < NAME_LENGTH
        return list(dict.fromkeys([*self._listed(title), *translated])) if is_whole else self._listed(title)

    def _films_listed(self, title: str) -> list[int]:
        """The films with exactly this title. Partial titles do not count, because episodes often share them."""
        catalogue, key = self._catalogue, title_key(title)
        rows = catalogue.index.films_called(title)
        if len(key) >= NAME_LENGTH or not re.search("[a-z0-9]", title, re.IGNORECASE):
            # The index shortens long titles and transliterates other scripts, so compare the full titles.
            named = [(row, catalogue.film(row)) for row in rows]
            return [row for row, film in named if key in map(title_key, (film.title, *film.other_titles))]
        if not rows and title.lower().endswith(_THE_MOVIE):
            name = title.rsplit(" ", 2)[0]
            return catalogue.index.films_called(f"{name} The Movie") or catalogue.index.films_called(name)
        if not rows and (both := _IN_TWO_LANGUAGES.fullmatch(title)):
            return catalogue.index.films_called(both[1]) or catalogue.index.films_called(both[2])
        if rows or not _is_distinctive(title) or title.count(":") > 1:
            return rows
        # With numbers respelled, "The One: Episode 3" would match the film "13".
        respelled = [row for row, kind in catalogue.index.films_named(title).items() if kind == NameKind.RESPELLED]
        is_numbered = _SEASON_OR_EPISODE.search(title)
        return [row for row in respelled if not is_numbered or ":" in catalogue.film(row).title]

    def _candidate(self, row: int, watched_in: int, minutes: float) -> _ScoredFilm | None:
        catalogue = self._catalogue
        years = [year for year in (catalogue.traits.year.item(row), catalogue.imdb_year.item(row)) if year]
        runtime = catalogue.runtime.item(row)
        if not years or min(years) > watched_in or (runtime and minutes > runtime + _LONGER_CREDITS):
            return None
        age = max(watched_in - max(years), 0)
        score = catalogue.fame.item(row) + (
            _NEW_BONUS if age <= _NEW_YEARS else max(_NEW_BONUS / 2 - _BONUS_LOST_PER_YEAR * age, 0)
        )
        return _ScoredFilm(score + _LENGTH_BONUS * bool(runtime and minutes >= _SAME_LENGTH * runtime), row, age)

    def _is_likely(self, best: _ScoredFilm, title: str, watched_in: int, may_be_series: bool, namesakes: int) -> bool:
        """Whether this film is more likely than one with the same title that is not in the library."""
        catalogue = self._catalogue
        fame, is_distinctive = catalogue.fame.item(best.row), _is_distinctive(title)
        is_only_one = namesakes == 1
        if catalogue.traits.year.item(best.row) > watched_in:
            # It had been shown at a festival by then, and perhaps nowhere else.
            return is_only_one
        if best.age <= _NEW_YEARS:
            return not may_be_series or is_distinctive or fame >= HEARD_OF
        if may_be_series or watched_in > catalogue.newest_year:
            return bool(fame >= (HEARD_OF if is_distinctive else _FAMOUS))
        if is_distinctive or (is_only_one and best.age <= _RECENT_YEARS):
            return fame >= HEARD_OF or best.age <= _RECENT_YEARS
        return bool(fame >= WELL_KNOWN)


def _is_distinctive(title: str) -> bool:
    """Whether the title is long enough that two works are unlikely to share it."""
    return len(bare_words(title)) >= _DISTINCTIVE_WORDS
