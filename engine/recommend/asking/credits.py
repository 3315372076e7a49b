"""Finding the credits in a request: "music by Morricone", "early Kurosawa", "A24 horror"."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import FIRST_YEAR, LAST_YEAR, words
from engine.query.model import Term, TermKind
from engine.query.ranges import years_between
from engine.query.terms import BY, CAMERA, KINDS, MUSIC, PERSON, STUDIO, WITH, WRITER, YEAR
from engine.recommend.asking.countries import COUNTRY_NAMES, is_category
from engine.recommend.asking.people import MAX_NAME_WORDS, Name, name_after, name_before, person_called, renown
from engine.recommend.asking.requests import is_phrase, matches
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.titles import title_at
from engine.recommend.asking.vocabulary import COMMON_THEME, film_counts, with_word

_ROLES = (BY, WITH, WRITER, CAMERA, MUSIC)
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
        for cue in kind.cues:
            before, gap, after = (part.strip() for part in cue.partition("…"))
            found.append(_Cue(before, after if gap else before, kind, is_loose=not gap))
    return sorted(found, key=lambda cue: cue.is_loose)


def find_roles(sentence: Sentence) -> None:
    """Names beside the words that a term declares for its role, as in "based on …" or "… did the music"."""
    whole = sentence.text()
    for before, after, kind, is_loose in _cues():
        cue = before or after
        for start, end, text in sentence.runs(len(cue.split())) if cue in whole else ():
            if text not in (cue, f"{cue}s"):
                continue
            first, last = _with_links(sentence, start, end) if is_loose else (start, end)
            if before and (name := _credited_after(sentence, last, kind)):
                _add_credit(sentence, start, name.end, kind, name)
            elif after and (name := name_before(sentence, first, kind)):
                _add_credit(sentence, name.start, end, kind, name)


def find_periods(sentence: Sentence) -> None:
    """A part of somebody's career, such as "early Kurosawa", becomes the years of that share of their films."""
    for start, end, _, phrase in matches(sentence, "period"):
        name = name_after(sentence, end, PERSON)
        if name is None and phrase.get("name") != "after":
            name = name_before(sentence, start, PERSON)
        if name is None:
            continue
        person = sentence.index.people.called(name.spelling)[0]
        # Many directors also write, and act a little.
        role = max(_ROLES, key=lambda kind: renown(sentence, person, kind) * (2 if kind is BY else 1))
        films = role.tables(sentence.index)[0].by_label
        years = sentence.library.traits.year[films.ids[films.at(person)]]
        if not years.any():
            continue
        low, high = phrase["share"]
        first, last = np.quantile(years[years > 0], (low, high)).astype(int).tolist()
        bounds, label = years_between(first if low else FIRST_YEAR, last if high < 1 else LAST_YEAR)
        start, end = min(start, name.start), max(end, name.end)
        end += sentence.word(end) in ("work", "works", "career", "brothers")
        span, kind = sentence.span(start, end), BY if role is BY else PERSON
        sentence.add(start, end, Term(kind, name.spelling, span), Term(YEAR, label, span, bounds=(bounds,)))


def find_makers(sentence: Sentence) -> None:
    """Somebody who is named by a film of theirs: "the director of Heat", "same writer as Chinatown"."""
    for at, word in sentence.unused():
        kind = next((kind for kind in _ROLES if word.text.removesuffix("s") in kind.jobs), None)
        if kind and sentence.word(at + 1) in ("of", "as", "behind"):
            found = title_at(sentence, at + 2, is_cued=True)
            if found and (names := kind.tables(sentence.index)[0].of(found[0])):
                sentence.add(at, found[1], Term(kind, names[0], sentence.span(at, found[1])))


def find_surnames(sentence: Sentence) -> None:
    """The index has the names of directors and actors as words, but not those of the crew."""
    for at, word in sentence.unused():
        counts = film_counts(sentence.index, word.text)
        if counts["plot"] + counts["title"] >= COMMON_THEME or sentence.completed(word) != word:
            continue
        if name := person_called(sentence, word.text, PERSON):
            person = sentence.index.people.called(name)[0]
            as_crew = sum(renown(sentence, person, kind) for kind in (WRITER, CAMERA, MUSIC))
            if as_crew > 2 * sum(renown(sentence, person, kind) for kind in (BY, WITH)):
                sentence.add(at, at + 1, Term(PERSON, name, word.span))


def find_studios(sentence: Sentence) -> None:
    studios = sentence.index.labels["studios"]
    for start, end, text in sentence.runs(MAX_NAME_WORDS) if studios else ():
        typed = text.split()
        name = [word for word in typed if word not in _COMPANY_WORDS]
        if not name or {typed[0], typed[-1]} & STOP_WORDS or any(map(is_category, name)):
            continue
        numbers = studios.names.having(" ".join(name), whole=True)
        made = list(set(studios.by_label.ids[studios.by_label.positions(numbers)].tolist()))
        # Film commissions are named after countries, and some companies after a director.
        if len(made) < _MIN_FILMS_OF_A_STUDIO or text in COUNTRY_NAMES or person_called(sentence, text, BY):
            continue
        described = np.all([with_word(sentence.index, word, whole=True) for word in name], axis=0)
        is_plainly_a_studio = name != typed or (len(name) > 1 and len(made) >= _FILMS_OF_A_LARGE_STUDIO)
        if is_plainly_a_studio or described[made].sum() >= _STUDIOS_SHARE * np.count_nonzero(described):
            sentence.add(start, end, Term(STUDIO, " ".join(name), sentence.span(start, end)))


def _with_links(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    """Extend these words over any that could link them to a name."""
    while start - 1 not in sentence.used and sentence.word(start - 1) in _LINKS_AFTER_A_NAME:
        start -= 1
    while end not in sentence.used and sentence.word(end) in _LINKS_BEFORE_A_NAME:
        end += 1
    return start, end


def _credited_after(sentence: Sentence, start: int, kind: TermKind) -> Name | None:
    """Straight after "by", words are a name even if nobody has it."""
    is_after_by = sentence.word(start - 1) == "by"
    if sentence.word(start) in (("the",) if is_after_by else ("a", "an")):
        return name_after(sentence, start + 1, kind)
    name, ends = name_after(sentence, start, kind), sentence.ends(start, MAX_NAME_WORDS)
    if name or not is_after_by or any(is_phrase(sentence.text(start - 1, end)) for end in ends):  # such as "by women"
        return name
    for end in ends[-2:]:
        typed = sentence.text(start, end)
        counts = film_counts(sentence.index, sentence.word(end - 1))
        if STOP_WORDS.isdisjoint(typed.split()) and counts["plot"] <= counts["name"] + COMMON_THEME:
            return Name(start, end, typed.title())
    return None


def _add_credit(sentence: Sentence, start: int, end: int, kind: TermKind, name: Name) -> None:
    typed = sentence.text(name.start, name.end)
    misspelt = "" if typed.replace(" ", "").removesuffix("s") in "".join(words(name.spelling)) else typed
    # A second cue may follow, as in "based on a Stephen King novel".
    following = sentence.word(end).removesuffix("s")
    end += end not in sentence.used and not {following, f"… {following}"}.isdisjoint(kind.cues)
    sentence.add(start, end, Term(kind, name.spelling, sentence.span(start, end), misspelt=misspelt))
