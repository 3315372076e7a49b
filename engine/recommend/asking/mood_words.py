"""Finding the moods that a request asks for in listed words. mood_guesses.py finds the rest."""

import re
from collections.abc import Sequence
from functools import cache

from engine.catalogue.stems import STOP_WORDS, content_words, singular, stem
from engine.query.model import Term
from engine.query.terms import MOOD
from engine.recommend.asking.moods import Mood, all_moods, mood_phrases
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.titles import best_known_with_title
from engine.recommend.asking.vocabulary import FAMOUS, is_common_theme, without_comparative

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


def find_listed_moods(sentence: Sentence) -> None:
    for start, end, text in sentence.runs(_LONGEST_PHRASE):
        before = sentence.text(max(start - 5, 0), start)
        is_one_clause = not any(map(sentence.breaks_before, range(start + 1, end)))
        mood = _listed_mood(text.split()) if is_one_clause else mood_phrases().get(text)
        if end == start + 1:
            mood = mood or mood_phrases().get(without_comparative(sentence.index, text))
        if before and text in _feelings() and re.search(_BEFORE_A_FEELING, before):
            mood = _feelings()[text]
        elif not mood or before.endswith("about") or _is_inside_a_name(sentence, start, end):
            continue
        # "Rush" is no subject in "adrenaline rush".
        end += end not in sentence.used and sentence.word(end) in mood.signs and not sentence.breaks_before(end)
        sentence.add(start, end, Term(MOOD, mood.name, sentence.span(start, end), is_phrase=True))


@cache
def _feelings() -> dict[str, Mood]:
    return {feeling: mood for mood in all_moods().values() for feeling in mood.feelings}


def _is_inside_a_name(sentence: Sentence, start: int, end: int) -> bool:
    """Whether these words and a neighbour make a theme or a famous title, as in "dark comedy" or "funny games"."""
    for first, last in ((start - 1, end), (start, end + 1), (start, end + 2), (start - 1, end + 1)):
        if first < 0 or last > len(sentence.words) or not sentence.used.isdisjoint(range(first, last)):
            continue
        if ({sentence.word(first), sentence.word(last - 1)} - {sentence.word(start)}) & STOP_WORDS:
            continue
        text = sentence.text(first, last)
        row = best_known_with_title(sentence.catalogue, text)
        if is_common_theme(sentence.index, text) or (row is not None and sentence.catalogue.fame[row] >= FAMOUS):
            return True
    return False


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
