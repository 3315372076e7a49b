"""Denials: words such as "not" and "without", and the linking words that can come between them and what they deny."""

import re
from collections.abc import Sequence

from engine.catalogue.stems import STOP_WORDS
from engine.query.model import Term

_NEGATIONS = """no not non nor neither never nothing without except excluding avoid minus sans unlike less hate
dont doesnt isnt arent"""
NEGATIONS = frozenset(_NEGATIONS.split())
_TWO_WORD_DENIALS = frozenset(("anything but", "everything but", "other than", "rather than", "instead of"))
# "I don't mind gore" and "not only horror" rule nothing out.
_CANCELS_NEGATION = frozenset(("mind", "care", "sure", "know", "remember", "only", "just", "but", "seen", "watched"))
_LINKING_WORDS = "directed starring featuring made released set involving containing overly super lot lots many"
LINKING_WORDS = (STOP_WORDS | frozenset(_LINKING_WORDS.split())) - _CANCELS_NEGATION - NEGATIONS
_LAST_WORDS = re.compile(r"(?:[a-z'’]+[ -]+)+$")
_REACH = 50


def negation_length(words: Sequence[str]) -> int:
    """How many of the first words make a denial: two for "anything but", one for "not", and otherwise none."""
    if " ".join(words[:2]) in _TWO_WORD_DENIALS:
        return 2
    return 1 if words and words[0] in NEGATIONS else 0


def apply_negation(term: Term, plain: str) -> Term:
    """The term, negated if a denial leads up to it, as in "not from the 80s". `plain` is the text in lower case."""
    clause = _LAST_WORDS.search(plain, max(term.span.start - _REACH, 0), term.span.start)
    if term.negated or clause is None:
        return term
    found = list(re.compile(r"[a-z'’]+").finditer(plain, *clause.span()))
    texts = [re.sub("['’]", "", each[0]) for each in found]
    for at in reversed(range(len(texts))):
        if negation_length(texts[at:]):
            return term.negated_from(found[at].start())
        ends_a_denial = at > 0 and negation_length(texts[at - 1 :]) == 2
        if texts[at] not in LINKING_WORDS and not ends_a_denial:
            break
    return term
