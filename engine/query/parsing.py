"""Text into a Query. It needs no library: what names and words mean is settled when a query is put to one."""

import re
from collections.abc import Sequence

from engine.catalogue.genres import genre_bits, genre_names
from engine.catalogue.titles import words
from engine.errors import MatineeError
from engine.query.denials import denied
from engine.query.model import Field, Query, QueryError, Span, State, Term, Word
from engine.query.phrases import blanked, phrases
from engine.query.values import minutes_value, stars_value, watched_value, written_years, years_value

LONGEST_QUERY = 10_000
# More words than this are somebody telling what they remember.
_LONGEST_REQUEST = 30
# A length below this is taken for the first digits of another.
_SHORTEST_LIKELY = 30
TYPED_FIELDS = tuple(field for field in Field if field not in (Field.PERSON, Field.WORD))
_QUOTED = r"""["“”](?P<quoted>(?:[^"“”]|"")*)(?P<closed>["“”])?"""
_TOKEN = re.compile(
    rf"(?P<minus>-)?(?:(?P<field>{'|'.join(TYPED_FIELDS)}):)?(?:{_QUOTED}|(?P<bare>\S*))", re.IGNORECASE | re.ASCII
)
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|&")
_NUMERIC = {
    Field.YEAR: years_value,
    Field.MINUTES: minutes_value,
    Field.STARS: stars_value,
    Field.WATCHED: watched_value,
}
_HALF_A_PHRASE = re.compile(r"\b(?:(?:under|over|before|after|since) [0-9]{1,3} ?|(?<=[, ])[0-9]{1,2})$")


def parse_query(text: str, *, typing: bool = False) -> Query:
    """Raises QueryError. With `typing`, a last term is no error until a space ends it."""
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"A query can have {LONGEST_QUERY:,} characters at most.", Span(LONGEST_QUERY, len(text)))
    if not text:
        return Query()
    is_story = len(text.split()) > _LONGEST_REQUEST
    terms: list[Term] = []
    unfinished = None
    # `plain` is left with the words, and `unquoted` with those of them that may be phrases.
    plain, unquoted = text, _lower(text)
    for token in _TOKEN.finditer(text):
        span = Span(*token.span())
        is_negated_word = token["minus"] and not is_story and _WORD.match(token["quoted"] or token["bare"] or "")
        # "Things I like: Heat" is a sentence, and so is any long text with a colon before a space.
        is_term = token["field"] and (token["bare"] != "" or (span.end == len(text) and not is_story))
        if is_term or (is_negated_word and not token["field"]):
            is_open = typing and span.end == len(text) and not token["closed"]
            try:
                term = _term(token, is_open)
                terms.append(term if is_story else denied(term, unquoted))
                span = terms[-1].span
            except MatineeError as error:
                if not is_open:
                    raise QueryError(str(error), span) from None
                unfinished = span
            plain, unquoted = blanked(plain, span), blanked(unquoted, span)
        elif token["quoted"] is not None:
            unquoted = blanked(unquoted, span)
    for term in () if is_story else phrases(unquoted):
        terms.append(term)
        plain, unquoted = blanked(plain, term.span), blanked(unquoted, term.span)
    if typing and (half := _HALF_A_PHRASE.search(unquoted)) and (terms or not half[0].isdecimal()):
        unfinished = Span(*half.span())
        plain = blanked(plain, unfinished)
    found = tuple(Word(word, Span(*each.span())) for each in _WORD.finditer(plain) for word in words(each[0]))
    return Query(
        text=text,
        terms=tuple(sorted(terms, key=lambda term: term.span)),
        words=found,
        unfinished=unfinished,
        ends_open=typing and bool(found) and found[-1].span.end == len(text),
        is_story=is_story,
    )


def _lower(text: str) -> str:
    """Of the same length, which `str.lower` does not promise."""
    return "".join(character.lower()[0] for character in text)


def _term(token: re.Match[str], is_open: bool) -> Term:
    field = Field(token["field"].lower()) if token["field"] else Field.WORD
    span, negated = Span(*token.span()), bool(token["minus"])
    value = (token["bare"].rstrip(",;") if token["quoted"] is None else token["quoted"].replace('""', '"')).strip()
    if not value:
        raise MatineeError(f"“{token[0]}” needs something after it.")
    if field in _NUMERIC:
        bounds, said = _NUMERIC[field](value)
        if is_open and field is Field.MINUTES and bounds.high < _SHORTEST_LIKELY:
            raise MatineeError("More digits are likely to follow.")
        return Term(field, said, span, negated, (bounds,))
    if field is Field.IS:
        states = [state for state in State if state == value.lower() or (is_open and state.startswith(value.lower()))]
        if not states:
            raise MatineeError(f"“is:{value}” means nothing. Write {', '.join(f'is:{state}' for state in State)}.")
        return Term(field, states[0], span, negated)
    if field in (Field.GENRE, Field.WORD) and (names := genre_names(genre_bits([value]))):
        return Term(Field.GENRE, names[0], span, negated)
    return Term(field, value, span, negated, is_open=is_open)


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
    """The query that the shell's filter options stand for."""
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
