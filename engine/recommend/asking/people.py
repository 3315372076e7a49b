"""Finding the names of people in a query. credits.py finds what they did."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import STOP_WORDS
from engine.catalogue.titles import words
from engine.library.fact_index import FactIndex
from engine.library.facts import JOBS
from engine.query.model import Term, TermKind
from engine.query.terms import PERSON
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.vocabulary import COMMON_THEME, FAMOUS, SHORTEST_PREFIX, film_counts, is_common_theme

MAX_NAME_WORDS = 4
_MAX_WORDS_TO_CORRECT = 9
# A surname alone means somebody only if their films in that role are this well known.
_MIN_RENOWN = 0.3
_MAX_PARTS_OF_AN_EXTRA, _MIN_FILMS_OF_A_CHARACTER = 2, 8


class Name(NamedTuple):
    start: int
    end: int
    spelling: str  # the usual one


def find_people(sentence: Sentence) -> None:
    _add_people(sentence, _exact_name)


def find_misspelt_people(sentence: Sentence) -> None:
    if len(sentence.words) <= _MAX_WORDS_TO_CORRECT:
        _add_people(sentence, _corrected_name)


def name_after(sentence: Sentence, start: int, kind: TermKind) -> Name | None:
    """Somebody in that role whose name starts here."""
    for end in sentence.ends(start, MAX_NAME_WORDS):
        if spelling := _owner(sentence, sentence.text(start, end), kind):
            return Name(start, end, spelling)
    return None


def name_before(sentence: Sentence, end: int, kind: TermKind) -> Name | None:
    for start in range(max(end - MAX_NAME_WORDS, 0), end):
        if sentence.used.isdisjoint(range(start, end)):
            text = sentence.text(start, end)
            if spelling := _owner(sentence, text, kind):
                return Name(start, end, spelling)
            if " " in text and sentence.index.people.called(text).size:
                break  # a namesake is not meant
    return None


def person_called(sentence: Sentence, text: str, kind: TermKind, *, may_be_misspelt: bool = False) -> str:
    """The best-known person in this role with that name or surname."""
    index, people, typed = sentence.index, sentence.index.people, text.split()
    if not typed or {typed[0], typed[-1]} & STOP_WORDS or is_category(text):
        return ""
    if len(typed) > 1:
        numbers, min_renown = people.called(text).tolist(), 1e-9
    else:
        numbers = [each for each in people.having(text, whole=True).tolist() if words(people[each])[-1] == text]
        # Many people have a surname that is an ordinary word.
        counts = film_counts(index, text)
        is_ordinary = counts["plot"] > 2 * counts["name"] + COMMON_THEME or is_common_theme(index, text)
        min_renown = _MIN_RENOWN * (5 if is_ordinary else 1)
    if not numbers and may_be_misspelt and (corrected := sentence.name_corrector.correct(typed)) is not None:
        numbers = [corrected]
    best = max(numbers, key=lambda each: renown(sentence, each, kind), default=None)
    return people[best] if best is not None and renown(sentence, best, kind) >= min_renown else ""


def renown(sentence: Sentence, person: int, kind: TermKind) -> float:
    """How well known the films are on which somebody had this role."""
    total, fame = 0.0, sentence.catalogue.fame
    for role in kind.tables(sentence.index):
        at = role.by_label.at(person)
        total += float(role.by_label.weights[at] @ fame[role.by_label.ids[at]] ** 4)
    return total


def _owner(sentence: Sentence, text: str, kind: TermKind) -> str:
    """The name may be possessive, as in "kubrick's"."""
    forms = dict.fromkeys((text, text.removesuffix("s")))
    return next(filter(None, (person_called(sentence, each, kind, may_be_misspelt=True) for each in forms)), "")


def _add_people(sentence: Sentence, name_at: Callable[[Sentence, int, int], str]) -> None:
    for start, end, typed in sentence.runs(MAX_NAME_WORDS):
        # "like Kubrick" asks for more than his own films.
        if "like" not in map(sentence.word, (start - 2, start - 1)) and (name := name_at(sentence, start, end)):
            misspelt = "" if "".join(words(name)).startswith(typed.replace(" ", "")) else typed
            sentence.add(start, end, Term(PERSON, name, sentence.span(start, end), misspelt=misspelt))


def _exact_name(sentence: Sentence, start: int, end: int) -> str:
    """The best-known person of exactly this full name, or whose name starts with it while it is being typed."""
    index, text, last = sentence.index, sentence.text(start, end), sentence.word(end - 1)
    if " " not in text or {sentence.word(start), last} <= STOP_WORDS:
        return ""
    is_whole_text = (start, end) == (0, len(sentence.words))
    if text.startswith("the ") and not (is_whole_text or sentence.is_capitalised(end - 1)):
        return ""
    # A little-known person may be called Young Love, so such a name counts only when it is the whole text.
    found, min_renown = index.people.called(text), 0 if is_whole_text else WELL_KNOWN**4 / 2
    is_partial = is_whole_text and sentence.query.ends_mid_word and len(last) >= SHORTEST_PREFIX
    if not len(found) and is_partial and not is_common_theme(index, last):
        found, min_renown = index.people.called(text, whole=False), FAMOUS**2
    best = max((each for each in found.tolist() if " " in index.people[each]), key=index.renown.item, default=None)
    if best is None or index.renown[best] < min_renown or is_common_theme(index, text) or _is_character(index, best):
        return ""
    return index.people[best]


def _corrected_name(sentence: Sentence, start: int, end: int) -> str:
    typed, people = sentence.text(start, end), sentence.index.people
    if " " not in typed and (
        sentence.word(start - 1) in ("the", "my") or sentence.completed(sentence.words[start]).text != typed
    ):
        return ""
    number = sentence.name_corrector.correct(typed.split())
    return "" if number is None or (" " in typed and people.called(typed).size) else people[number]


def _is_character(index: FactIndex, person: int) -> bool:
    """Whether a person's name more likely means a character, as with an extra who happens to be called James Bond."""
    credits = {job: index.labels[job].by_label.lengths(np.array([person])).item() for job in JOBS}
    if credits["directors"] or sum(credits.values()) > _MAX_PARTS_OF_AN_EXTRA:
        return False
    stems = [index.stem_number(word) for word in words(index.people[person])]
    for postings in (index.postings["title"], index.postings["plot"]):
        films = [set() if each is None else set(postings.ids[postings.at(each)].tolist()) for each in stems]
        if len(set.intersection(*films)) >= _MIN_FILMS_OF_A_CHARACTER:
            return True
    return False
