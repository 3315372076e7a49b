"""Finds a recorded film in the catalogue. A wrong match is worse than none.

docs/internals/matching.md explains the rules. After changing them, increase `RULES` in match.py.
"""

from enum import IntEnum
from functools import cached_property

from engine.catalogue.catalogue import HEARD_OF, Catalogue
from engine.catalogue.film import Film
from engine.catalogue.genres import genre_bits
from engine.catalogue.match import Match as Match
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.similar_titles import TitleSimilarity, named_alike, spelled_alike
from engine.catalogue.titles import without_article, words

# The difference in fame that breaks a tie.
FAR_BETTER = 0.25
_FAMOUS = 0.5
_FAME_PER_FIT = 0.08  # the fame that one step of fit is worth when sorting candidates
# Years between a film's premiere and its release: normally, and when it was banned or shelved.
_USUAL_DELAY, _LONG_DELAY = 2, 5
_LONG_TITLE = 12  # letters
_DOCUMENTARY = genre_bits(["Documentary"])


class _Fit(IntEnum):
    """How well a catalogue film fits, best first. Anything better than DOUBTFUL matches without asking the user."""

    SAME = 0
    OTHER_NAME = 1
    NEXT_YEAR = 2
    PART = 3
    NEARLY = 4
    DOUBTFUL = 5
    UNLIKELY = 6  # too unlikely to ask about, but still kept out of recommendations
    NO = 7


def match(catalogue: Catalogue, film: Film) -> Match:
    same_edition = film.edition == catalogue.edition
    ids = {"movielens": film.movielens if same_edition else None, "imdb": film.imdb, "tmdb": film.tmdb}
    for service, number in ids.items():
        if number and (row := catalogue.row_of(service, number)) is not None:
            return Match(row)
    alike = named_alike(catalogue, film)
    if same_edition:
        # A survey sheet's films have neither ids nor years.
        for row, similarity in alike.items():
            if similarity == TitleSimilarity.TITLE and not catalogue.traits.year[row]:
                return Match(row)
    if not film.year:
        return _without_year(catalogue, alike)
    return _ByTitleAndYear(catalogue, film, film.year, alike).match()


def remakes(catalogue: Catalogue, row: int) -> list[int]:
    """Later films with the same title that are fairly well known, or too new to be. The best known come first."""
    film, years, fame = catalogue.film(row), catalogue.traits.year, catalogue.fame
    later = [other for other in catalogue.index.films_called(film.title) if film.year and years[other] > film.year + 1]
    rivals = [other for other in later if fame[other] >= HEARD_OF or years[other] >= catalogue.newest_year]
    return sorted(rivals, key=lambda other: -fame[other])


def _without_year(catalogue: Catalogue, alike: dict[int, TitleSimilarity]) -> Match:
    """A title alone is never enough for a match, so return candidates, with exact titles first."""
    fame = catalogue.fame
    rows = sorted(alike, key=lambda row: (max(alike[row], TitleSimilarity.OTHER_TITLE), -fame[row], row))
    named = [row for row in rows if alike[row] <= TitleSimilarity.RESPELLED]
    in_part = [row for row in rows if alike[row] > TitleSimilarity.RESPELLED and fame[row] >= WELL_KNOWN]
    if named:
        # Star Wars may well mean Star Wars: Episode IV, but Alien does not mean Alien: Resurrection.
        best_known = max(fame[row] for row in named)
        in_part = [row for row in in_part if fame[row] > best_known]
    return Match(candidates=(*named, *in_part))


class _ByTitleAndYear:
    """Matches one film by its title and year, when no id identifies it."""

    def __init__(self, catalogue: Catalogue, film: Film, year: int, alike: dict[int, TitleSimilarity]) -> None:
        self._catalogue, self._film, self._year, self._alike = catalogue, film, year, alike
        self._fame = catalogue.fame.item

    def match(self) -> Match:
        fits = self._fits()
        rows = sorted(fits, key=lambda row: (fits[row], -self._fame(row), row))
        if not rows:
            return Match()
        if self._film.imdb and self._catalogue.imdb[rows[0]]:
            # The ids differ, so it is another film, unless IMDb has replaced the id.
            return Match(candidates=tuple(row for row in rows if fits[row] <= _Fit.OTHER_NAME))
        plausible = [row for row in rows if fits[row] <= _Fit.DOUBTFUL]
        sure = [row for row in plausible if fits[row] < _Fit.DOUBTFUL]
        if sure and (best := self._clear_winner(sure, fits)) is not None:
            # Keep the other films of this title too: they may be duplicates, or our choice may be wrong.
            namesakes = [
                row for row in plausible if self._alike[row] <= TitleSimilarity.OTHER_TITLE and self._gap(row) <= 1
            ]
            return Match(best, maybe=tuple(row for row in namesakes if row != best))
        # A famous film one year off is likelier than a namesake that nobody knows.
        plausible.sort(key=lambda row: _FAME_PER_FIT * fits[row] - self._fame(row))
        return Match(candidates=tuple(plausible), maybe=tuple(row for row in rows if fits[row] == _Fit.UNLIKELY))

    def _fits(self) -> dict[int, _Fit]:
        fits = {row: self._fit(row, similarity) for row, similarity in self._alike.items()}
        if min(fits.values(), default=_Fit.NO) >= _Fit.DOUBTFUL:
            for row, similarity in spelled_alike(self._catalogue, self._film.title, self._year).items():
                if similarity < self._alike.get(row, TitleSimilarity.RESEMBLES + 1):
                    self._alike[row] = similarity
                    fits[row] = min(fits.get(row, _Fit.NO), self._fit(row, similarity))
        return {row: fit for row, fit in fits.items() if fit < _Fit.NO}

    def _clear_winner(self, rows: list[int], fits: dict[int, _Fit]) -> int | None:
        """Choose among films that would each match if it were the only one. Returns None if the user must decide."""
        best, canonical = rows[0], self._catalogue.canonical
        rest = [row for row in rows if canonical[row] != canonical[best]]
        for row in rest:
            # Terminator 2 (1991) is not the imitation that went by that name a year before.
            if fits[row] == _Fit.PART and self._fame(row) >= _FAMOUS and self._is_better_known(row, [best], FAR_BETTER):
                return None if fits[best] == _Fit.SAME else row
        if any(fits[row] <= _Fit.NEXT_YEAR and self._fame(row) > self._fame(best) for row in rest):
            # Whiplash (2013) is the short, but Split (2016) is the famous film that MovieLens dates 2017.
            return None
        equals = [row for row in rest if fits[row] == fits[best]]
        return best if self._is_better_known(best, equals, FAR_BETTER) else None

    def _is_better_known(self, row: int, others: list[int], margin: float) -> bool:
        return all(self._fame(row) - self._fame(other) > margin for other in others)

    def _fit(self, row: int, similarity: TitleSimilarity) -> _Fit:
        if not self._catalogue.traits.year.item(row):
            return self._fit_of_undated(row, similarity)
        gap = self._gap(row)
        if gap > _LONG_DELAY:
            return _Fit.NO
        if similarity > TitleSimilarity.RESPELLED:
            return self._fit_in_part(row, similarity, gap)
        if gap:
            return self._fit_in_other_year(row, similarity, gap)
        if similarity == TitleSimilarity.RESPELLED:
            # People often drop an article, but rarely add one that IMDb lacks too: The Watcher is not Watcher.
            adds_article = self._catalogue.imdb_year[row] and self._words != without_article(self._words)
            return _Fit.OTHER_NAME if (self._known(row) and not adds_article) or self._is_distinctive else _Fit.DOUBTFUL
        return _Fit.SAME if similarity == TitleSimilarity.TITLE else _Fit.OTHER_NAME

    def _fit_of_undated(self, row: int, similarity: TitleSimilarity) -> _Fit:
        """MovieLens often leaves out the year of a film that it lists around its release, or before."""
        if similarity > TitleSimilarity.RESPELLED:
            return _Fit.UNLIKELY if similarity <= TitleSimilarity.SHORTENED else _Fit.NO
        listed = self._catalogue.year_listed(row)
        if listed - _USUAL_DELAY <= self._year <= listed + _LONG_DELAY:
            return (
                _Fit.NEXT_YEAR if similarity <= TitleSimilarity.OTHER_TITLE or self._is_distinctive else _Fit.DOUBTFUL
            )
        return _Fit.DOUBTFUL

    def _fit_in_other_year(self, row: int, similarity: TitleSimilarity, gap: int) -> _Fit:
        known, exact = self._known(row), similarity <= TitleSimilarity.OTHER_TITLE
        namesakes = self._namesakes(row)
        if gap == 1:
            if len("".join(self._words)) <= 2 or not (known or self._is_distinctive):
                return _Fit.DOUBTFUL if exact or self._fame(row) >= HEARD_OF else _Fit.UNLIKELY
            # A much-used title, such as Little Women, could be a different film or series in a nearby year.
            others = [each for each in namesakes if self._gap(each) > 1]
            much_used = len(others) > 1 or (not known and any(map(self._known, others)))
            margin = FAR_BETTER if self._catalogue.imdb_year[row] else 0
            if much_used and not self._is_better_known(row, others, margin):
                return _Fit.DOUBTFUL
            return _Fit.NEXT_YEAR if exact or self._is_distinctive else _Fit.NEARLY
        one_of_a_kind = self._is_distinctive and not namesakes
        premiere = self._year < self._catalogue.traits.year.item(row)
        if gap <= _USUAL_DELAY:
            # A later title could be a TV series based on the film, but only if the film is known.
            if one_of_a_kind and exact and self._long and (premiere or self._fame(row) < HEARD_OF):
                return _Fit.NEARLY
            return _Fit.DOUBTFUL if known or (exact and self._is_distinctive) else _Fit.UNLIKELY
        if exact and (self._fame(row) >= HEARD_OF or (one_of_a_kind and premiere)):
            return (
                _Fit.DOUBTFUL
                if self._is_distinctive and self._is_better_known(row, namesakes, FAR_BETTER)
                else _Fit.UNLIKELY
            )
        return _Fit.NO

    def _fit_in_part(self, row: int, similarity: TitleSimilarity, gap: int) -> _Fit:
        known = self._known(row)
        if gap > 1:
            return _Fit.NO
        if similarity == TitleSimilarity.RESEMBLES:
            return _Fit.UNLIKELY if known or not gap else _Fit.NO
        if gap:
            return _Fit.DOUBTFUL if similarity == TitleSimilarity.MISSPELLED else _Fit.UNLIKELY
        if similarity == TitleSimilarity.MISSPELLED:
            return _Fit.NEARLY
        if similarity == TitleSimilarity.SUBTITLE:
            return _Fit.PART if known or len(self._words) > 2 else _Fit.DOUBTFUL
        if similarity == TitleSimilarity.SHORTENED:
            # A documentary about a series often has the series' name and year.
            if self._catalogue.traits.genres[row] & _DOCUMENTARY:
                return _Fit.PART if self._fame(row) >= _FAMOUS else _Fit.DOUBTFUL
            return _Fit.PART if known or len(self._film.title.split()) > 2 else _Fit.DOUBTFUL
        return _Fit.DOUBTFUL  # a longer title may be the film's full one, or that of a short or an extra

    def _gap(self, row: int) -> int:
        """The difference in years, or 0 for a catalogue film with no year."""
        return self._catalogue.years_off(row, self._year) if self._catalogue.traits.year.item(row) else 0

    def _known(self, row: int) -> bool:
        return bool(self._fame(row) >= WELL_KNOWN)

    def _namesakes(self, row: int) -> list[int]:
        """The other films that match the title at least as closely as this one."""
        closeness, canonical = max(self._alike[row], TitleSimilarity.OTHER_TITLE), self._catalogue.canonical
        return [
            other
            for other, similarity in self._alike.items()
            if similarity <= closeness and canonical[other] != canonical[row]
        ]

    @cached_property
    def _words(self) -> list[str]:
        return words(self._film.title)

    @property
    def _long(self) -> bool:
        return len("".join(without_article(self._words))) >= _LONG_TITLE

    @cached_property
    def _is_distinctive(self) -> bool:
        """Whether two films are unlikely to share the title: it has several words, or one that no other title has."""
        bare = without_article(self._words)
        return len(bare) != 1 or self._catalogue.index.films_with(bare[0]) <= 1
