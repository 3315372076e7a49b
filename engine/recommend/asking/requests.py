"""Reading the everyday phrases of a request, such as "for my kids" or "no subtitles", as exact terms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Literal

from engine.catalogue.stems import STOP_WORDS
from engine.query.model import Span, Term, Word
from engine.query.negation import NEGATIONS
from engine.query.parsing import parse_query
from engine.query.terms import COUNTRY, LANGUAGE, MOVEMENT, WON
from engine.recommend.asking.countries import COUNTRY_NAMES, is_category
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.movements import movement_names
from engine.recommend.asking.vocabulary import genre_meant, read_table

_FROM = re.compile("^(?:from|made in|(?:cinema|films|movies) (?:out )?of) (?:the )?")
# In an everyday request these words add nothing, although they might in the description of a plot.
_FILLER = """
absolutely actually already amazing appropriate awesome bit bothered brilliant choose completely decent definitely
dubbed enjoy enough etc everyone excellent experience extremely fancy fantastic feel feeling feels find fine
genuinely give gives go going gonna handle happily havent hello hey hi highly honestly ideally including incredibly
interesting keep keeps language leave leaves lets likes lot loves make makes making massively mood multiple now ok
okay perfect performance performances pick pls plz prefer preferably proper properly put quite rather real
recommended relatively ride right safe seriously set several show slightly somebody someone somewhat stuff suitable
super terrific today together tomorrow totally truly try turn use utterly viewing wanna wants way well weve whole
wonderful worth yet youve"""
FILLER = frozenset(_FILLER.split())
# In a long text, these too are about the telling and not about the film.
_CHATTER = """
advance ago appreciate appreciated basically character characters clip description details distinctly edit english
entire exactly forgot forgotten guess hopefully identify idk lol main mentioned name online part plot point post
reddit remembered remembering seemed seems solved sorry specific specifically spoilers title trailer tried trying
vague vividly youtube"""
CHATTER = FILLER | frozenset(_CHATTER.split())


def find_phrases(finder: EntityFinder) -> None:
    """Add the terms that the phrases in assets/requests.toml mean, and those for movements and countries."""
    _find_movements(finder)
    for phrase in read_table("requests")["phrase"]:
        for start, end, found in matches(finder, phrase["says"], phrase["needs"]):
            finder.add(start, end, *terms_meaning(found.expand(phrase["means"]), finder.span(start, end)))
    _find_countries(finder)


def is_phrase(text: str) -> bool:
    """Whether the whole text is one everyday phrase."""
    phrases = [each for each in read_table("requests")["phrase"] if _has_any(text, each["needs"])]
    return text in movement_names() or any(_compiled(each["says"]).fullmatch(text) for each in phrases)


def leave_out(finder: EntityFinder, table: Literal["occasion", "circumstance", "unknown"]) -> list[Word]:
    """Use up the words that cannot be searched for, and return those worth reporting."""
    left_out = []
    for phrase in read_table("requests")[table]:
        for start, end, found in matches(finder, phrase["says"], phrase["needs"]):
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
    found = re.findall(r"(?<![\\{a-z])[a-z]{4,}", " ".join(patterns))
    return FILLER | frozenset(found) | frozenset(table["spellings"].split())


def terms_meaning(text: str, span: Span) -> list[Term]:
    """The exact terms in `text`, as if they had been read from the plain words at `span`."""
    terms = [replace(term, span=span, is_phrase=True) for term in parse_query(text).terms]
    return [replace(term, value=term.value.title()) if _is_a_name(term) else term for term in terms]


def _is_a_name(term: Term) -> bool:
    return term.kind in (COUNTRY, LANGUAGE, WON) and term.value.islower() and term.value != "an award"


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
                finder.add(start, end, *terms_meaning(f'country:"{name}"', finder.span(start, end)))
                break


def matches(
    finder: EntityFinder, pattern: str, needs: str, *, across_commas: bool = False
) -> Iterator[tuple[int, int, re.Match[str]]]:
    """Each match among the unused words, with the positions of its first word and of the word after its last."""
    if not _has_any(finder.text(0, len(finder.words)), needs):
        return
    text = " ".join(
        "|" if at in finder.used else word.text + "," * (not across_commas and finder.breaks_before(at + 1))
        for at, word in enumerate(finder.words)
    )
    for found in _compiled(pattern).finditer(text):
        yield text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1, found


def _has_any(text: str, needs: str) -> bool:
    """Compiling every pattern would slow down every command, so each names some words that it needs."""
    spaced = _with_spaced_digits(text)
    return not needs or any(f" {start}" in spaced for start in needs.split())


@lru_cache(1)
def _with_spaced_digits(text: str) -> str:
    """Both forms, so that "12a" is found as it is, and "7yo" by its "yo"."""
    return f" {text} {re.sub(r'[0-9]', ' ', text)}"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = read_table("requests")["parts"]
    whole = re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{parts[name[1]]})", pattern)
    return re.compile(r"\b(?:" + re.sub(r"\n *", "", whole) + r")\b")
