"""The words with which people rule something out, and those that may stand between them and it."""

import re
from dataclasses import replace

from engine.catalogue.stems import FILLERS
from engine.query.model import Span, Term

_DENIALS = """no not non nor neither never nothing without except excluding avoid minus sans unlike less hate
dont doesnt isnt arent"""
DENIALS = frozenset(_DENIALS.split())
TWO_WORD_DENIALS = frozenset(("anything but", "everything but", "other than", "rather than", "instead of"))
# "I don't mind gore" and "not only horror" rule nothing out.
UNDENYING = frozenset(("mind", "care", "sure", "know", "remember", "only", "just", "but", "seen", "watched"))
_LINKS = "directed starring featuring made released set involving containing overly super lot lots many"
LINKS = (FILLERS | frozenset(_LINKS.split())) - UNDENYING - DENIALS
_LAST_WORDS = re.compile(r"(?:[a-z'’]+[ -]+)+$")
_REACH = 50


def denied(term: Term, plain: str) -> Term:
    """Negated if a denial leads up to it, as in "not from the 80s". `plain` is the text in lower case."""
    clause = _LAST_WORDS.search(plain, max(term.span.start - _REACH, 0), term.span.start)
    if term.negated or clause is None:
        return term
    found = list(re.compile(r"[a-z'’]+").finditer(plain, *clause.span()))
    texts = [re.sub("['’]", "", each[0]) for each in found]
    for at in reversed(range(len(texts))):
        if texts[at] in DENIALS or " ".join(texts[at : at + 2]) in TWO_WORD_DENIALS:
            return replace(term, negated=True, span=Span(found[at].start(), term.span.end))
        if texts[at] not in LINKS and " ".join(texts[max(at - 1, 0) : at + 1]) not in TWO_WORD_DENIALS:
            break
    return term
