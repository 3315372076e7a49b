"""Reading the everyday phrases of a request, such as "for my kids" or "no subtitles", as exact terms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Literal

from engine.catalogue.stems import STOP_WORDS
from engine.query.model import Term, Word
from engine.query.negation import NEGATIONS
from engine.query.parsing import parse_query
from engine.query.terms import AGE, MOVEMENT
from engine.recommend.asking.countries import COUNTRY_NAMES, is_category
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.movements import movement_names
from engine.recommend.asking.vocabulary import genre_meant, read_table

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_NUMBER_OF = {word: number for number, word in enumerate(_NUMBERS.split(), 1)}
_AGE = rf"(?:1[0-7]|[1-9]|{'|'.join(_NUMBER_OF)})"
_AGES = rf"({_AGE}(?:(?: and| or| to)?(?: an?)? {_AGE})*)"
_YEARS_OLD = " ?(?:(?:years?|yrs?) ?olds?|yos?|y os?)"
# Not the age of a character, as in "about a 12 year old assassin".
_VIEWERS_AGE = (
    rf"(?:(?:for|with|my|our|and|have|got|im|am|is|hes|shes|are) {{mine}}"
    r"|(?<!about )(?=\w+ (?:years? olds|.{1,25}? (?:can|could|would|will|wont|might|should)\b))"
    r"|(?=\d+yo)|^(?:an? )?(?=.{1,20}(?:olds?|yo)(?: \w+)?$))"
    rf"{_AGES}{_YEARS_OLD}(?: {{children}}| boys?| girls?| twins| brother| sister)?"
)
_AGE_BY_NAME = rf"(?:for )?(?:aged?|ages) {_AGES}(?: and up)?"
_CHILDS_AGE = rf"(?:is|are|hes|shes|theyre|whos|turning|turned|{{children}})(?: only| just)? {_AGES}"
_FROM = re.compile("^(?:from|made in|(?:cinema|films|movies) (?:out )?of) (?:the )?")
# In an everyday request these words add nothing, although they might in the description of a plot.
_FILLER = """
absolutely actually already amazing appropriate awesome bit bothered brilliant choose completely decent definitely
dubbed enjoy enough etc everyone excellent extremely fancy fantastic feel feeling feels find fine genuinely give
gives go going gonna handle happily havent hello hey hi highly honestly ideally including incredibly interesting
keep keeps leave leaves lets likes lot loves make makes making massively mood now ok okay perfect pick pls plz
prefer preferably proper properly put quite rather real recommended relatively right safe seriously set show slightly
somebody someone somewhat stuff suitable super terrific today together tomorrow totally truly try turn use utterly
wanna wants way well weve whole wonderful worth yet youve"""
FILLER = frozenset(_FILLER.split())


def find_phrases(finder: EntityFinder) -> None:
    """Add the terms that the phrases in assets/requests.toml mean, and those for ages and film movements."""
    ages = _find_ages(finder, _VIEWERS_AGE, "year yr yo y") + _find_ages(finder, _AGE_BY_NAME, "age")
    _find_movements(finder)
    for phrase in read_table("requests")["phrase"]:
        for start, end, found in _matches(finder, phrase["says"], phrase["needs"]):
            finder.add(start, end, *_terms(finder, start, end, found.expand(phrase["means"])))
    _find_countries(finder)
    viewers = {at: each for at, each in finder.entities.items() if each.terms and each.terms[0].kind is AGE}
    if viewers:
        ages += _find_ages(finder, _CHILDS_AGE, "")
    # The youngest viewer decides, and an age that was given counts for more than one that was assumed.
    ages = ages or [int(each.terms[0].value) for each in viewers.values()]
    for at, entity in finder.entities.items():
        if entity.terms and entity.terms[0].kind is AGE:
            youngest = _terms(finder, at, entity.end, f"age:{min(ages)}")
            finder.entities[at] = entity._replace(terms=(*youngest, *entity.terms[1:]))


def is_phrase(text: str) -> bool:
    """Whether the whole text is one everyday phrase."""
    phrases = [each for each in read_table("requests")["phrase"] if _has_any(text, each["needs"])]
    return text in movement_names() or any(_compiled(each["says"]).fullmatch(text) for each in phrases)


def leave_out(finder: EntityFinder, table: Literal["occasion", "circumstance"]) -> list[Word]:
    """Use up the words that explain a request without describing the film, and return those worth reporting."""
    left_out = []
    for phrase in read_table("requests")[table]:
        for start, end, found in _matches(finder, phrase["says"], phrase["needs"], with_commas=True):
            typed = found[0].split()
            if not any(is_category(word) or word in NEGATIONS for word in typed):
                phrase_as_typed = finder.as_one_word(range(start, end))
                if not (STOP_WORDS | FILLER).issuperset(typed):
                    left_out.append(phrase_as_typed)
    return left_out


@cache
def request_words() -> frozenset[str]:
    """The words that the phrases use, so that misspellings of them can be corrected."""
    table = read_table("requests")
    patterns = [*table["parts"].values(), *(each["says"] for each in table["phrase"]), *movement_names()]
    return FILLER | frozenset(re.findall(r"(?<![\\{a-z])[a-z]{4,}", " ".join(patterns)))


def _terms(finder: EntityFinder, start: int, end: int, text: str) -> list[Term]:
    return [replace(term, span=finder.span(start, end), is_phrase=True) for term in parse_query(text).terms]


def _find_ages(finder: EntityFinder, pattern: str, needs: str) -> list[int]:
    ages = []
    for start, end, found in _matches(finder, pattern, needs):
        ages += [_NUMBER_OF.get(word) or int(word) for word in found[1].split() if re.fullmatch(_AGE, word)]
        finder.add(start, end, *_terms(finder, start, end, f"age:{min(ages)}"))
    return ages


def _find_movements(finder: EntityFinder) -> None:
    for start in range(len(finder.words)):
        for end in finder.possible_ends(start, 4):
            if name := movement_names().get(finder.text(start, end)):
                finder.add(start, end, Term(MOVEMENT, name, finder.span(start, end), is_phrase=True))
                break


def _find_countries(finder: EntityFinder) -> None:
    """In "a comedy from Japan" and "Hong Kong action" the film is from there. In "a chef from Japan" it may not be."""
    for start in range(len(finder.words)):
        for end in finder.possible_ends(start, 5):
            name, cue = _FROM.subn("", finder.text(start, end))
            before, after = finder.text(start - 1, start), finder.text(end, end + 1)
            is_about_the_film = not before or start - 1 in finder.used or before in STOP_WORDS or is_category(before)
            if name in COUNTRY_NAMES and (is_about_the_film if cue else " " in name and genre_meant(after)):
                finder.add(start, end, *_terms(finder, start, end, f'country:"{name}"'))
                break


def _matches(
    finder: EntityFinder, pattern: str, needs: str, *, with_commas: bool = False
) -> Iterator[tuple[int, int, re.Match[str]]]:
    """Each match among the unused words, with the positions of its first word and of the word after its last."""
    text = " ".join(
        "|" if at in finder.used else word.text + "," * (with_commas and finder.breaks_before(at + 1))
        for at, word in enumerate(finder.words)
    )
    for found in _compiled(pattern).finditer(text) if _has_any(text, needs) else ():
        yield text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1, found


def _has_any(text: str, needs: str) -> bool:
    """Compiling every pattern would slow down every command, so each names some words that it needs."""
    starts = tuple(needs.split()) or ("",)
    return any(word.lstrip("0123456789").startswith(starts) or word in starts for word in text.split())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = read_table("requests")["parts"]
    whole = re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{parts[name[1]]})", pattern)
    return re.compile(r"\b(?:" + re.sub(r"\n *", "", whole) + r")\b")
