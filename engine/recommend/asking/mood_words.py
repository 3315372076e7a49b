"""Finding the moods that a request asks for in listed words. mood_guesses.py finds the rest."""

import re
from collections.abc import Sequence
from functools import cache

from engine.catalogue.stems import STOP_WORDS, content_words, singular, stem
from engine.library.fact_index import FactIndex
from engine.query.model import Term
from engine.query.terms import MOOD
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.moods import Mood, all_moods, mood_phrases
from engine.recommend.asking.vocabulary import without_comparative

_LONGEST_PHRASE = 7
_DEGREE = "so|very|really|pretty|quite|a|bit|little|kinda|kind|of|super|totally|too|just|all|absolutely"
_BEFORE_A_FEELING = rf"(?:\b(?:im|i am|we are|feeling|i feel|ive been)|^were)(?: (?:{_DEGREE}))*$"
_VIEWER, _NOT = "me", "not"
# Words that are interchangeable in a figure of speech, and those that can be left out of one.
_SAME_AS = dict.fromkeys(("my", "myself", "us", "our", "ourselves", "you", "your", "yourself", "ya"), _VIEWER)
_SAME_AS |= dict.fromkeys(("no", "not", "dont", "doesnt", "didnt", "wont", "cant", "never", "without", "zero"), _NOT)
_OPTIONAL = frozenset(("a", "an", "the", "some", "it", "that", "be", "been", "is", "are", "very", "really", "right"))


def is_mood(text: str) -> bool:
    """Whether the text is nothing but a listed way to ask for a mood, as "a scary movie" is."""
    return any(map(_listed_mood, (text.split(), content_words(text))))


def find_listed_moods(fact_index: FactIndex, finder: EntityFinder) -> None:
    feelings = {feeling: mood for mood in all_moods().values() for feeling in mood.feelings}
    for start in range(len(finder.words)):
        before = finder.text(max(start - 5, 0), start)
        for end in finder.possible_ends(start, _LONGEST_PHRASE):
            text = finder.text(start, end)
            is_one_clause = not any(map(finder.breaks_before, range(start + 1, end)))
            mood = _listed_mood(text.split()) if is_one_clause else mood_phrases().get(text)
            if end == start + 1:
                mood = mood or mood_phrases().get(without_comparative(fact_index, text))
            if text in feelings and re.search(_BEFORE_A_FEELING, before):
                mood = feelings[text]
            elif mood and (before.endswith("about") or finder.is_inside_a_name(start, end)):
                continue
            if mood:
                # "Rush" is no subject in "adrenaline rush".
                end += (
                    end not in finder.used and finder.text(end, end + 1) in mood.signs and not finder.breaks_before(end)
                )
                finder.add(start, end, Term(MOOD, mood.name, finder.span(start, end), is_phrase=True))
                break


def _listed_mood(typed: Sequence[str]) -> Mood | None:
    text = " ".join(typed)
    if mood := mood_phrases().get(text) or mood_phrases().get(singular(text)):
        return mood
    key = _key(typed)
    # A negation at the end belongs to what follows, as in "drama not starring…".
    if len(key) < 2 or typed[0] in _OPTIONAL or typed[-1] in _OPTIONAL or _SAME_AS.get(typed[-1]) == _NOT:
        return None
    return _figures_with(key[0][:2]).get(key)


def _key(typed: Sequence[str]) -> tuple[str, ...]:
    """What is equal in all forms of a figure of speech, such as "knock my socks off" and "socks knocked off"."""
    kept = {_SAME_AS.get(word, word) for word in typed} - _OPTIONAL
    # Without the viewer, "wake me up" would be the "wakes up" of a plot.
    return tuple(sorted(map(stem, kept - {_VIEWER} if len(kept - STOP_WORDS - {"down", "away"}) > 1 else kept)))


@cache
def _figures_with(letters: str) -> dict[tuple[str, ...], Mood]:
    """By their keys. Stemming every listed phrase would slow down every command, so only some are looked at."""
    is_implied = letters in (_VIEWER, _NOT[:2])
    phrases = (
        each for each in mood_phrases().items() if " " in each[0] and (is_implied or f" {letters}" in f" {each[0]}")
    )
    return {_key(phrase.split()): mood for phrase, mood in phrases}
