"""Parsing text into a Query. What its names and words mean is decided later, against a library."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.catalogue.genres import genre_bits, genre_names
from engine.catalogue.stems import singular
from engine.catalogue.titles import words
from engine.errors import MatineeError
from engine.query.model import FORGOTTEN_TITLE, Query, QueryError, Span, Term, TermKind, Word
from engine.query.negation import apply_negation
from engine.query.ranges import written_years
from engine.query.terms import GENRE, KINDS, WORD

LONGEST_QUERY = 10_000
# A text with more words than this is treated as a half-remembered plot.
_MAX_REQUEST_WORDS = 30
_KIND_BY_NAME = {name: kind for kind in KINDS for name in (kind.name, *kind.aliases)}
# What can come before the colon of a term.
PREFIXES = tuple(dict.fromkeys(name.partition(":")[0] for name in _KIND_BY_NAME))
_QUOTED = r"""["“”](?P<quoted>(?:[^"“”]|"")*)(?P<closed>["“”])?"""
_TOKEN = re.compile(
    rf"(?P<minus>-)?(?:(?P<prefix>{'|'.join(PREFIXES)}):)?(?:{_QUOTED}|(?P<bare>\S*))", re.IGNORECASE | re.ASCII
)
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|&")
_OR_ANOTHER = r"(?:,? n?or |/)(?:an? |any )?([a-z]+)"
_PARTIAL_PHRASE = r"\b(?:(?:under|over|before|after|since) [0-9]{1,3} ?|(?<=[, ])[0-9]{1,2})$"


def parse_query(text: str, *, typing: bool = False) -> Query:
    """Raises QueryError. With `typing`, an invalid last term is not an error until a space ends it."""
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"A query can have at most {LONGEST_QUERY:,} characters.", Span(LONGEST_QUERY, len(text)))
    if not text:
        return Query()
    is_plot = len(text.split()) > _MAX_REQUEST_WORDS
    terms: list[Term] = []
    unfinished = None
    # Terms are blanked out of both texts. Quoted words are also blanked out of `unquoted`, where phrases are found.
    plain, unquoted = text, _lower(text)
    for token in _TOKEN.finditer(text):
        span = Span(*token.span())
        is_negated_word = token["minus"] and not is_plot and _WORD.match(token["quoted"] or token["bare"] or "")
        # "Things I like: Heat" is a sentence, and so is any long text with a colon before a space.
        is_term = token["prefix"] and (token["bare"] != "" or (span.end == len(text) and not is_plot))
        if is_term or (is_negated_word and not token["prefix"]):
            is_partial = typing and span.end == len(text) and not token["closed"]
            try:
                term = _term(token, is_partial)
                terms.append(term if is_plot else apply_negation(term, unquoted))
                span = terms[-1].span
            except MatineeError as error:
                if not is_partial:
                    raise QueryError(str(error), span) from None
                unfinished = span
            plain, unquoted = _blanked(plain, span), _blanked(unquoted, span)
        elif token["quoted"] is not None:
            unquoted = _blanked(unquoted, span)
    for term in () if is_plot else phrase_terms(unquoted):
        terms.append(term)
        plain, unquoted = _blanked(plain, term.span), _blanked(unquoted, term.span)
    if typing and (partial := re.search(_PARTIAL_PHRASE, unquoted)) and (terms or not partial[0].isdecimal()):
        unfinished = Span(*partial.span())
        plain = _blanked(plain, unfinished)
    found = tuple(Word(word, Span(*each.span())) for each in _WORD.finditer(plain) for word in words(each[0]))
    return Query(
        text=text,
        terms=tuple(sorted(terms, key=lambda term: term.span)),
        words=found,
        unfinished=unfinished,
        ends_mid_word=typing and bool(found) and found[-1].span.end == len(text),
        is_plot=is_plot,
    )


class OpenToken(NamedTuple):
    """The word or term that is being typed."""

    start: int  # after any minus
    prefix: str  # what comes before its colon, or empty for a plain word
    value: str


def last_token(text: str) -> OpenToken | None:
    """None if the text ends with a space or a closing quote."""
    token = next((each for each in _TOKEN.finditer(text) if each[0] and each.end() == len(text)), None)
    if token is None or token["closed"] or (token["quoted"] is not None and not token["prefix"]):
        return None
    value = token["bare"] or token["quoted"] or ""
    return OpenToken(token.start() + bool(token["minus"]), (token["prefix"] or "").lower(), value)


def _lower(text: str) -> str:
    """Keeps the length of the text, which `str.lower` does not always do."""
    return "".join(character.lower()[0] for character in text)


def phrase_terms(plain: str) -> list[Term]:
    """The terms that plain phrases mean. `plain` is in lower case. No two of the terms overlap."""
    terms: list[Term] = []
    describes_a_plot = FORGOTTEN_TITLE.search(plain)
    for kind in KINDS:
        for pattern, parse, needs, is_about_diary in kind.phrases:
            if not re.search(needs, plain) or (is_about_diary and describes_a_plot):
                continue
            for found in re.finditer(rf"(?:\b|(?=[<>≤≥]))(?:{pattern})\b", plain):
                with suppress(MatineeError):
                    for term in (apply_negation(each, plain) for each in parse(kind, found)):
                        plain = _blanked(plain, term.span)
                        terms.append(term)
    return terms + list(_continued_negations(terms, plain))


def _continued_negations(terms: Sequence[Term], plain: str) -> Iterator[Term]:
    """The rest of "no note or rating", where the negation also covers what follows "or"."""
    for term in terms:
        end = term.span.end
        while (
            term.negated and term.kind.name.startswith("has:") and (found := re.compile(_OR_ANOTHER).match(plain, end))
        ):
            if (kind := _KIND_BY_NAME.get(f"has:{found[1]}") or _KIND_BY_NAME.get(f"has:{singular(found[1])}")) is None:
                break
            yield Term(kind, kind.fixed_value, Span(*found.span()), negated=True)
            end = found.end()


def _blanked(text: str, span: Span) -> str:
    """Blank out a span, so that no phrase can match across it and every other character keeps its position."""
    return text[: span.start] + "\0" * (span.end - span.start) + text[span.end :]


def _term(token: re.Match[str], is_partial: bool) -> Term:
    prefix, span, negated = (token["prefix"] or "").lower(), Span(*token.span()), bool(token["minus"])
    value = (token["bare"].rstrip(",;") if token["quoted"] is None else token["quoted"].replace('""', '"')).strip()
    if not value:
        raise MatineeError(f"“{token[0]}” needs something after it.")
    if prefix and prefix not in _KIND_BY_NAME:
        kind = _kind_without_value(prefix, value, is_partial)
        return Term(kind, kind.fixed_value, span, negated)
    kind = _KIND_BY_NAME[prefix] if prefix else WORD
    if kind.parse:
        bounds, label = kind.parse(value)
        if is_partial and bounds.high < kind.min_while_typing:
            raise MatineeError("More digits are likely to follow.")
        return Term(kind, label, span, negated, (bounds,))
    if kind in (GENRE, WORD) and (names := genre_names(genre_bits([value]))):
        return Term(GENRE, names[0], span, negated)
    return Term(kind, value, span, negated, is_partial=is_partial)


def _kind_without_value(prefix: str, value: str, is_partial: bool) -> TermKind:
    """For a term such as is:liked."""
    typed = f"{prefix}:{value.lower()}"
    for name, kind in _KIND_BY_NAME.items():
        if name == typed or (is_partial and name.startswith(typed)):
            return kind
    choices = ", ".join(sorted(kind.name for kind in KINDS if kind.name.startswith(f"{prefix}:")))
    raise MatineeError(f"“{prefix}:{value}” is not a known term. Use one of {choices}.")


def quoted(value: str) -> str:
    """`value` as it is typed after a colon."""
    if re.fullmatch(r'[^\s"“”,;]+', value):
        return value
    return '"' + re.sub('["“”]', '""', value) + '"'


def shorthand(
    *,
    genres: Sequence[str] = (),
    without: Sequence[str] = (),
    years: tuple[int, int] | None = None,
    shortest: int | None = None,
    longest: int | None = None,
    text: str = "",
) -> Query:
    """The query that the command line's filter options are short for."""
    parts = [f"genre:{quoted(name)}" for name in genres] + [f"-genre:{quoted(name)}" for name in without]
    if years:
        parts.append(f"year:{written_years(*years)}")
    if shortest:
        parts.append(f"minutes:{shortest}-")
    if longest:
        parts.append(f"minutes:-{longest}")
    if text.strip():
        parts.append(f"title:{quoted(text)}")
    return parse_query(" ".join(parts))
