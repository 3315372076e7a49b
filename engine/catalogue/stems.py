"""Word stemming and stop words, for comparing English descriptions of films."""

import re
from functools import lru_cache

from engine.catalogue.titles import words

_FUNCTION_WORDS = """
a about after again all also am an and another any are as at be because been before being both but by
can cant could did didnt do does doesnt doing dont during each either else even ever for from get gets got had has
have having he her here hers herself hes him himself his how however i id if ill im in into is isnt it its itself ive
just let may me might more most much must my myself no nor not of off on once one ones only onto or other others our
out over own really same she shes should so some such than that thats the their them themselves then there theres
these they theyre this those though through to too until up upon us very was wasnt we were what whats when where which
while who whom whose why will with without would you your"""
_REQUEST_WORDS = """
anybody anyone anything believe best cinema example examples favorite favorites favourite favourites film
films flick flicks good great help idea ideas kind kinda know like liked look looking maybe movie movies need please
possibly pretty probably recall recommend recommendation recommendations remember saw scene scenes seeing seen similar
something sort suggest suggestion suggestions sure thank thanks thing things think tonight type vaguely vibe vibes want
watch watched watching"""
# Words that say nothing about a film: function words, and those that people use when asking for one.
STOP_WORDS = frozenset((_FUNCTION_WORDS + " " + _REQUEST_WORDS).split())

_PLURALS = {"men": "man", "women": "woman", "children": "child", "wives": "wife", "wolves": "wolf", "thieves": "thief"}
_NOT_PLURAL = ("ss", "us", "is", "news", "mars", "series", "christmas", "texas", "vegas", "aids")
_BRITISH = (
    ("our", re.compile(r"(?<=\w{3})our(?=$|ful|ous|ed|ing|ite|hood)"), "or"),
    ("is", re.compile(r"(?<=\w{3})is(?=e$|ed$|ing$|ation$)"), "iz"),
    ("tre", re.compile(r"(?<=\w{3})tre$"), "ter"),
)
_VERB_ENDING = re.compile(r"(?<=\w{3})(?:ing|(?<!e)ed)$")


def singular(word: str) -> str:
    """Normalise plurals, and British and American spellings, to one form. The result may not be a real word."""
    word = _PLURALS.get(word, word)
    if len(word) > 3 and word.endswith("s") and not word.endswith(_NOT_PLURAL):
        word = word[:-2] if word.endswith(("sses", "shes", "tches", "xes", "roes")) else word[:-1]
    if len(word) > 4 and word.endswith("ie"):
        word = word[:-2] + "y"
    for british, where, american in _BRITISH:
        if british in word:
            word = where.sub(american, word)
    return word


@lru_cache(1 << 18)
def stem(word: str) -> str:
    """Remove inflections only. Standard stemmers would merge "animal", "animation" and "anime"."""
    word = singular(word)
    bare = _VERB_ENDING.sub("", word) if word.endswith(("ing", "ed")) else word
    if bare != word and set(bare) & set("aeiouy"):
        word = bare
    if len(word) > 4 and word.endswith("e"):
        word = word[:-1]
    is_doubled = len(word) > 3 and word[-1] == word[-2] and word[-1] in "bdgklmnprtz"
    return word[:-1] if is_doubled else word


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


@lru_cache(1 << 16)
def label_key(label: str) -> str:
    """A key that is equal for "Super-Heroes" and "superhero", or "based on a book" and "Based on Books"."""
    return "".join(singular(word) for word in words(label) if word not in ("a", "an", "the"))
