"""Negation words such as "not" and "without", and the words that can link them to what they negate."""

import re
from collections.abc import Sequence

from engine.catalogue.stems import STOP_WORDS
from engine.query.model import Term

_NEGATIONS = """no not non nor neither never nothing without except excluding avoid minus sans unlike less hate
hates dislike dislikes avoids avoiding dont doesnt isnt arent wont wouldnt shouldnt"""
NEGATIONS = frozenset(_NEGATIONS.split())
# "But" rules something out only after words for everything of a kind, as in "any language but English".
_ANY_KIND = "(?:any|every|all) (?:other )?(?:language|countr|genre|decade|era|director|actor|actress|studio)[a-z]*"
_BUT, _EXCEPT = r"but(?! (?:it|i|we|make|please)\b)", "except|besides|other than|(?:apart|aside) from"
EXCEPTION = rf"(?:{_ANY_KIND} |(?:any|every)(?:thing|where|one|body) (?:else )?)(?:{_BUT}|{_EXCEPT})|{_EXCEPT}"
_LONGER_NEGATION = (
    rf"(?:{EXCEPTION}|rather than|(?:instead|sick|tired) of|(?:cant|cannot) (?:stand|handle|bear|stomach|face|do))\b"
)
_MAX_NEGATION_WORDS = 5
# "I don't mind gore" and "not only horror" rule nothing out.
_CANCELS_NEGATION = frozenset(("mind", "care", "sure", "know", "remember", "only", "just", "but", "seen", "watched"))
_LINKING_WORDS = "directed starring featuring made released set involving containing overly super lot lots many"
LINKING_WORDS = (STOP_WORDS | frozenset(_LINKING_WORDS.split())) - _CANCELS_NEGATION - NEGATIONS
_LAST_WORDS = r"(?:[a-z'’]+[ -]+)+$"
_MAX_CHARACTERS_BACK = 50


def negation_length(words: Sequence[str]) -> int:
    """How many of the first words are a negation: two for "anything but", one for "not", and otherwise none."""
    if found := re.match(_LONGER_NEGATION, " ".join(words[:_MAX_NEGATION_WORDS])):
        return len(found[0].split())
    return 1 if words and words[0] in NEGATIONS else 0


def apply_negation(term: Term, text: str) -> Term:
    """The term, negated if a negation comes before it, as in "not from the 80s". `text` is in lower case."""
    clause = re.compile(_LAST_WORDS).search(text, max(term.span.start - _MAX_CHARACTERS_BACK, 0), term.span.start)
    if term.negated or clause is None:
        return term
    found = list(re.compile(r"[a-z'’]+").finditer(text, *clause.span()))
    texts = [re.sub("['’]", "", each[0]) for each in found]
    for at in range(len(texts)):
        if (length := negation_length(texts[at:])) and LINKING_WORDS.issuperset(texts[at + length :]):
            return term.negated_from(found[at].start())
    return term
