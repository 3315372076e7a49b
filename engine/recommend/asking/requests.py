"""Reading the everyday phrases of a request, such as "for my kids" or "no subtitles", as exact terms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from engine.catalogue.stems import STOP_WORDS
from engine.query.model import Span, Term
from engine.query.negation import EXCEPTION, NEGATIONS
from engine.query.parsing import parse_query
from engine.query.terms import COUNTRY, LANGUAGE, MOVEMENT, WON
from engine.recommend.asking.countries import COUNTRY_NAMES, is_category
from engine.recommend.asking.movements import movement_names
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.vocabulary import genre_meant, read_table

_FROM = re.compile("^(?:from|made in|(?:cinema|films|movies) (?:out )?of) (?:the )?")
_LONGEST_WORD = 16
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
SKIPPED = STOP_WORDS | FILLER


class Match(NamedTuple):
    """Words that one of the entries of assets/requests.toml matches."""

    start: int
    end: int
    found: re.Match[str]
    phrase: dict[str, Any]


def find_phrases(sentence: Sentence) -> None:
    for start, end, found, phrase in matches(sentence, "phrase"):
        sentence.add(start, end, *terms_meaning(found.expand(phrase["means"]), sentence.span(start, end)))


def find_movements(sentence: Sentence) -> None:
    for start, end, text in sentence.runs(4):
        if name := movement_names().get(text):
            sentence.add(start, end, Term(MOVEMENT, name, sentence.span(start, end), is_phrase=True))


def find_countries(sentence: Sentence) -> None:
    """In "a comedy from Japan" and "Hong Kong action" the film is from there. In "a chef from Japan" it may not be."""
    for start, end, text in sentence.runs(5):
        name, cue = _FROM.subn("", text)
        if name in COUNTRY_NAMES:
            before = sentence.word(start - 1)
            is_about_the_film = not before or start - 1 in sentence.used or before in STOP_WORDS or is_category(before)
            if is_about_the_film if cue else " " in name and genre_meant(sentence.word(end)):
                sentence.add(start, end, *terms_meaning(f'country:"{name}"', sentence.span(start, end)))


def is_phrase(text: str) -> bool:
    """Whether the whole text is one everyday phrase."""
    return text in movement_names() or any(_compiled(each["says"]).fullmatch(text) for each in _likely("phrase", text))


def leave_out(sentence: Sentence, table: str) -> None:
    """Use up the words that cannot be searched for, and keep those worth reporting."""
    reported = sentence.not_understood if table == "unknown" else sentence.dropped
    for start, end, found, _ in matches(sentence, table):
        typed = found[0].split()
        if not any(is_category(word) or word in NEGATIONS for word in typed):
            as_typed = sentence.take(range(start, end))
            reported += [] if SKIPPED.issuperset(typed) else [as_typed]


def request_words() -> frozenset[str]:
    """The words that the phrases use, so that misspellings of them can be corrected."""
    table = read_table("requests")
    patterns = [
        *table["parts"].values(),
        *(each["says"] for each in table["phrase"] + table["period"]),
        *movement_names(),
    ]
    found = re.findall(r"(?<![\\{a-z])[a-z]{4,}", " ".join(patterns))
    return FILLER | frozenset(found) | frozenset(table["spellings"].split())


def terms_meaning(text: str, span: Span) -> list[Term]:
    """The exact terms in `text`, as if they had been read from the plain words at `span`."""
    terms = [replace(term, span=span, is_phrase=True) for term in parse_query(text).terms]
    return [replace(term, value=term.value.title()) if _is_a_name(term) else term for term in terms]


def _is_a_name(term: Term) -> bool:
    return term.kind in (COUNTRY, LANGUAGE, WON) and term.value.islower() and term.value != "an award"


def matches(sentence: Sentence, table: str, *, across_commas: bool = False) -> Iterator[Match]:
    """Where the entries of a table match words that are still unused, in the order of the entries."""
    for phrase in _likely(table, sentence.text()):
        text = " ".join(
            "|" if at in sentence.used else word.text + "," * (not across_commas and sentence.breaks_before(at + 1))
            for at, word in enumerate(sentence.words)
        )
        for found in _compiled(phrase["says"]).finditer(text) if text.strip("| ") else ():
            yield Match(text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1, found, phrase)


def _likely(table: str, text: str) -> list[dict[str, Any]]:
    """Compiling every pattern would slow down every command, so each names some words that it needs."""
    requests, starts = read_table("requests"), _starts_of_words(text)
    likely = [each for each in requests[table] if not starts.isdisjoint(each["needs"].split())]
    has_a_number = not starts.isdisjoint((*"123456789", *requests["parts"]["cardinal"].split("|")))
    return [each for each in likely if has_a_number or "has_a_number" not in each]


@lru_cache(1)
def _starts_of_words(text: str) -> set[str]:
    """Words are also split at digits, so that "12a" is found as it is, and "7yo" by its "yo"."""
    typed = {*text.split(), *re.findall("[a-z]+", text)}
    return {word[:length] for word in typed for length in range(1, _LONGEST_WORD)}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = read_table("requests")["parts"] | {"except": EXCEPTION}
    while (whole := re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{parts[name[1]]})", pattern)) != pattern:
        pattern = whole
    return re.compile(r"\b(?:" + re.sub(r"\n *", "", pattern) + r")\b")
