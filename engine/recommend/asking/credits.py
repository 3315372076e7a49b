"""Finding the credits in a request: "music by Morricone", "early Kurosawa", "A24 horror"."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import FIRST_YEAR, LAST_YEAR, words
from engine.catalogue.traits import Array
from engine.library.labels import Labels
from engine.library.library import Library
from engine.query.model import Term, TermKind
from engine.query.ranges import years_between
from engine.query.terms import BY, CAMERA, KINDS, MUSIC, PERSON, STUDIO, WITH, WRITER, YEAR
from engine.recommend.asking.countries import COUNTRY_NAMES, is_category
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.misspelling import NameCorrector
from engine.recommend.asking.requests import is_phrase
from engine.recommend.asking.vocabulary import COMMON_THEME, film_counts, is_common_theme, with_word

_MAX_NAME_WORDS = 4
# A surname alone means somebody only if their films in that role are this well known.
_MIN_RENOWN = 0.3
# The part of a career that a word means, as shares of the person's films.
_PERIODS = {
    **dict.fromkeys(("early", "earlier", "earliest", "young", "first"), (0, 1 / 3)),
    **dict.fromkeys(("mid", "middle"), (1 / 3, 2 / 3)),
    **dict.fromkeys(("late", "later", "latest", "recent", "last", "final"), (2 / 3, 1)),
    "debut": (0, 0),
}
_PERIOD_WORDS = ("work", "works", "period", "career", "era", "brothers", "feature", "film", "films", "movie", "movies")
_ONLY_AFTER_A_NAME = ("first", "last", "final", "debut")
_JOBS = {
    "director": BY,
    "maker": BY,
    "writer": WRITER,
    "screenwriter": WRITER,
    "composer": MUSIC,
    "cinematographer": CAMERA,
}
_MIN_FILMS_OF_A_STUDIO, _FILMS_OF_A_LARGE_STUDIO = 5, 75
# A word names a studio if the studio made this share of the films that the word describes.
_STUDIOS_SHARE = 0.2
_COMPANY_WORDS = frozenset(("studio", "studios", "pictures", "productions", "production", "entertainment"))
_LINKS_AFTER_A_NAME = frozenset(("as", "a", "the", "did", "does", "wrote", "composed", "behind", "on", "is", "was"))
_LINKS_BEFORE_A_NAME = frozenset(("by", "of", "from", "is", "was", "composed", "written"))


class _Cue(NamedTuple):
    before: str  # the words before the name, if it may follow them
    after: str
    kind: TermKind
    is_loose: bool  # linking words may come between


@cache
def _cues() -> list[_Cue]:
    """Whole phrases come first. Music comes before writing, because a composer "wrote the score"."""
    found = []
    for kind in reversed(KINDS):
        for cue in kind.names.cues if kind.names else ():
            before, gap, after = (part.strip() for part in cue.partition("…"))
            found.append(_Cue(before, after if gap else before, kind, is_loose=not gap))
    return sorted(found, key=lambda cue: cue.is_loose)


class CreditFinder:
    def __init__(self, library: Library, finder: EntityFinder, name_corrector: NameCorrector) -> None:
        self._library, self._fact_index = library, library.fact_index
        self._finder, self._name_corrector = finder, name_corrector

    def roles(self) -> None:
        """Names beside the words that a term declares for its role, as in "based on …" or "… did the music"."""
        finder, typed = self._finder, {word.text.removesuffix("s") for word in self._finder.words}
        for before, after, kind, is_loose in _cues():
            if (before or after).split()[0].removesuffix("s") not in typed:
                continue
            for start, end in (*finder.places_of(before or after), *finder.places_of(f"{before or after}s")):
                first, last = self._with_links(start, end) if is_loose else (start, end)
                is_certain = finder.text(last - 1, last) == "by"
                if before and (name := self._name_after(last, kind, is_certain=is_certain)):
                    self._add(start, name[0], kind, name[1], finder.text(last, name[0]))
                elif after and (name := self._name_before(first, kind)):
                    self._add(name[0], end, kind, name[1], finder.text(name[0], first))

    def _with_links(self, start: int, end: int) -> tuple[int, int]:
        """Extend these words over any that could link them to a name."""
        finder = self._finder
        while start - 1 not in finder.used and finder.text(start - 1, start) in _LINKS_AFTER_A_NAME:
            start -= 1
        while end not in finder.used and finder.text(end, end + 1) in _LINKS_BEFORE_A_NAME:
            end += 1
        return start, end

    def periods(self) -> None:
        """Early work is the first third of somebody's films, and late work the last third."""
        finder = self._finder
        for word, shares in _PERIODS.items():
            for start, end in finder.places_of(word):
                is_one_film = word in _ONLY_AFTER_A_NAME and finder.text(end, end + 1) in ("film", "movie", "feature")
                after = end + (finder.text(end, end + 1) in _PERIOD_WORDS)
                is_linked = finder.text(after, after + 1) in ("of", "by", "from")
                may_follow = word not in _ONLY_AFTER_A_NAME or (is_linked and after > end)
                if may_follow and (name := self._name_after(after + is_linked, PERSON)):
                    end = name[0]
                elif word != "young" and (name := self._name_before(start, PERSON)):
                    start = name[0]
                else:
                    continue
                number = self._fact_index.people.called(name[1])
                renown = {role: self._renown(role, number) for role in self._tables(PERSON)}
                renown[self._fact_index.directors] *= 2  # many directors also write, and act a little
                role = max(renown, key=renown.__getitem__)
                years = self._library.traits.year[role.strengths(number) > 0]
                if not (years > 0).any():
                    continue
                low, high = (round(sum(shares) / 2),) * 2 if is_one_film else shares
                first, last = np.quantile(years[years > 0], (low, high)).astype(int).tolist()
                bounds, label = years_between(first if low else FIRST_YEAR, last if high < 1 else LAST_YEAR)
                end += finder.text(end, end + 1) in _PERIOD_WORDS
                span, kind = finder.span(start, end), BY if role is self._fact_index.directors else PERSON
                finder.add(start, end, Term(kind, name[1], span), Term(YEAR, label, span, bounds=(bounds,)))

    def makers(self) -> None:
        """Somebody who is named by a film of theirs: "the director of Heat", "same writer as Chinatown"."""
        finder = self._finder
        for at, word in enumerate(finder.words):
            kind, start = _JOBS.get(word.text.removesuffix("s")), at + 2
            if kind and finder.text(at + 1, start) in ("of", "as", "behind"):
                row, end = finder.title_at(start, is_cued=True) or (None, start)
                if row is not None and (names := self._tables(kind)[0].of(row)):
                    finder.add(at, end, Term(kind, names[0], finder.span(at, end)))

    def surnames(self) -> None:
        """The index has the names of directors and actors as words, but not those of the crew."""
        finder = self._finder
        for at, word in enumerate(finder.words):
            counts = film_counts(self._fact_index, word.text)
            is_ordinary = counts["plot"] + counts["title"] >= COMMON_THEME
            if at in finder.used or is_ordinary or finder.completed(word) != word:
                continue
            name = self._person(word.text, PERSON, may_be_misspelt=False)
            number = self._fact_index.people.called(name)
            renown = {kind: self._renown(self._tables(kind)[0], number) for kind in (BY, WITH, WRITER, CAMERA, MUSIC)}
            if renown[CAMERA] + renown[MUSIC] + renown[WRITER] > 2 * (renown[BY] + renown[WITH]):
                finder.add(at, at + 1, Term(PERSON, name, word.span))

    def studios(self) -> None:
        finder, studios = self._finder, self._fact_index.labels["studios"]
        for start in range(len(finder.words) if studios else 0):
            for end in finder.possible_ends(start, _MAX_NAME_WORDS):
                typed = finder.text(start, end).split()
                name = [word for word in typed if word not in _COMPANY_WORDS]
                if not name or {typed[0], typed[-1]} & STOP_WORDS or any(map(is_category, name)):
                    continue
                made = studios.strengths(studios.names.having(" ".join(name), whole=True)) > 0
                if made.sum() < _MIN_FILMS_OF_A_STUDIO:
                    continue
                # Film commissions are named after countries, and some companies after a director.
                if " ".join(typed) in COUNTRY_NAMES or self._person(" ".join(typed), BY, may_be_misspelt=False):
                    continue
                described = np.all([with_word(self._fact_index, word, whole=True) for word in name], axis=0)
                is_plainly_a_studio = name != typed or (len(name) > 1 and made.sum() >= _FILMS_OF_A_LARGE_STUDIO)
                if is_plainly_a_studio or (made & described).sum() >= _STUDIOS_SHARE * described.sum():
                    finder.add(start, end, Term(STUDIO, " ".join(name), finder.span(start, end)))
                    break

    def _add(self, start: int, end: int, kind: TermKind, name: str, typed: str) -> None:
        finder, typed = self._finder, typed.removeprefix("a ").removeprefix("the ")
        misspelt = "" if typed.replace(" ", "").removesuffix("s") in "".join(words(name)) else typed
        # A second cue may follow, as in "based on a Stephen King novel".
        following = finder.text(end, end + 1).removesuffix("s")
        end += end not in finder.used and any(cue.kind is kind and cue.after == following != "" for cue in _cues())
        finder.add(start, end, Term(kind, name, finder.span(start, end), misspelt=misspelt))

    def _name_after(self, start: int, kind: TermKind, *, is_certain: bool = False) -> tuple[int, str] | None:
        """Where the name ends, and its usual spelling. If `is_certain`, the words are a name even if nobody has it."""
        finder = self._finder
        if finder.text(start, start + 1) in (("the",) if is_certain else ("a", "an")):
            start, is_certain = start + 1, False
        ends = finder.possible_ends(start, _MAX_NAME_WORDS)
        for end in ends:
            text = finder.text(start, end)
            if name := self._person(text, kind) or self._person(text.removesuffix("s"), kind):
                return end, name
        if not is_certain or any(is_phrase(finder.text(start - 1, end)) for end in ends):  # such as "by women"
            return None
        for end in ends[-2:]:
            typed = finder.text(start, end).split()
            counts = film_counts(self._fact_index, typed[-1])
            if STOP_WORDS.isdisjoint(typed) and counts["plot"] <= counts["name"] + COMMON_THEME:
                return end, " ".join(typed).title()
        return None

    def _name_before(self, end: int, kind: TermKind) -> tuple[int, str] | None:
        for start in range(max(end - _MAX_NAME_WORDS, 0), end):
            if end in self._finder.possible_ends(start, _MAX_NAME_WORDS):
                text = self._finder.text(start, end)
                if name := self._person(text, kind) or self._person(text.removesuffix("s"), kind):
                    return start, name
                if " " in text and self._fact_index.people.called(text).size:
                    break  # a namesake is not meant
        return None

    def _person(self, text: str, kind: TermKind, *, may_be_misspelt: bool = True) -> str:
        """The best-known person in this role with that name or surname, or with a name that is spelt much like it."""
        people, typed = self._fact_index.people, text.split()
        if not typed or {typed[0], typed[-1]} & STOP_WORDS or is_category(text):
            return ""
        if len(typed) > 1:
            numbers, min_renown = people.called(text).tolist(), 1e-9
        else:
            numbers, min_renown = people.having(text, whole=True).tolist(), _MIN_RENOWN
            numbers = [number for number in numbers if words(people[number])[-1] == text]
            # Many people have a surname that is an ordinary word.
            counts = film_counts(self._fact_index, text)
            is_ordinary = counts["plot"] > 2 * counts["name"] + COMMON_THEME
            min_renown *= 5 if is_ordinary or is_common_theme(self._fact_index, text) else 1
        if not numbers and may_be_misspelt and (corrected := self._name_corrector.correct(typed)) is not None:
            numbers = [corrected]
        renown = {each: sum(self._renown(role, np.array([each])) for role in self._tables(kind)) for each in numbers}
        best = max(numbers, key=renown.__getitem__, default=None)
        return people[best] if best is not None and renown[best] >= min_renown else ""

    def _tables(self, kind: TermKind) -> list[Labels]:
        return list(kind.names.in_library(self._fact_index)) if kind.names else []

    def _renown(self, role: Labels, people: Array) -> float:
        at = role.by_label.positions(people)
        return float(role.by_label.weights[at] @ self._library.catalogue.fame[role.by_label.ids[at]] ** 4)
