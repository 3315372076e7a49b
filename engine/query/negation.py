"""Negation words such as "not" and "without", and the words that can link them to what they negate."""

import re
from collections.abc import Sequence

from engine.catalogue.stems import STOP_WORDS
from engine.query.model import Term

_NEGATIONS = """no not non nor neither never nothing without except excluding avoid minus sans unlike less hate
hates dislike dislikes avoids avoiding dont doesnt isnt arent wont wouldnt shouldnt"""
NEGATIONS = frozenset(_NEGATIONS.split())
_TWO_WORD_NEGATIONS = frozenset(
    ("anything but", "everything but", "other than", "rather than", "instead of", "apart from", "sick of", "tired of")
) | {
    f"{cannot} {verb}" for cannot in ("cant", "cannot") for verb in ("stand", "handle", "bear", "stomach", "face", "do")
}
# "I don't mind gore" and "not only horror" rule nothing out.
_CANCELS_NEGATION = frozenset(("mind", "care", "sure", "know", "remember", "only", "just", "but", "seen", "watched"))
_LINKING_WORDS = "directed starring featuring made released set involving containing overly super lot lots many"
LINKING_WORDS = (STOP_WORDS | frozenset(_LINKING_WORDS.split())) - _CANCELS_NEGATION - NEGATIONS
_LAST_WORDS = re.compile(r"(?:[a-z'’]+[ -]+)+$")
_MAX_CHARACTERS_BACK = 50


def negation_length(words: Sequence[str]) -> int:
    """How many of the first words are a negation: two for "anything but", one for "not", and otherwise none."""
    if " ".join(words[:2]) in _TWO_WORD_NEGATIONS:
        return 2
    return 1 if words and words[0] in NEGATIONS else 0


def apply_negation(term: Term, text: str) -> Term:
    """The term, negated if a negation comes before it, as in "not from the 80s". `text` is in lower case."""
    clause = _LAST_WORDS.search(text, max(term.span.start - _MAX_CHARACTERS_BACK, 0), term.span.start)
    if term.negated or clause is None:
        return term
    found = list(re.compile(r"[a-z'’]+").finditer(text, *clause.span()))
    texts = [re.sub("['’]", "", each[0]) for each in found]
    for at in reversed(range(len(texts))):
        if negation_length(texts[at:]):
            return term.negated_from(found[at].start())
        ends_a_negation = at > 0 and negation_length(texts[at - 1 :]) == 2
        if texts[at] not in LINKING_WORDS and not ends_a_negation:
            break
    return term
