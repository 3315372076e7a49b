"""Finding the moods in a request: from listed words, from how somebody feels, or from words of similar meaning."""

import re
from functools import lru_cache

import numpy as np

from engine.catalogue.stems import STOP_WORDS, content_words, singular
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex, unpacked
from engine.query.model import Term
from engine.query.negation import NEGATIONS
from engine.query.terms import MOOD
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.moods import Mood, all_moods, mood_phrases
from engine.recommend.asking.requests import FILLER
from engine.recommend.asking.vocabulary import film_counts, is_common_theme, stems_of, without_comparative

_LONGEST_PHRASE = 6
_AS_LISTED = {"us": "me", "you": "me", "our": "my", "your": "my", "ya": "me"}
_DEGREE = "so|very|really|pretty|quite|a|bit|little|kinda|kind|of|super|totally|too|just|all|absolutely"
_BEFORE_A_FEELING = (
    rf"\b(?:im|i am|we are|were|feeling|i feel|ive been|(?:got|have|with) (?:a|the))(?: (?:{_DEGREE}))*$"
)
# What follows these is an effect on the viewer, so it is no use to look for it in a plot.
_BEFORE_AN_EFFECT = r"\b(?:(?:make|leave|keep|have)s? (?:me|us|you)|want to (?:be|feel))(?: \w+)?$"
# The endings of words that describe. The vector of any other rare word says more about its spelling than its meaning.
_DESCRIBES = r"(?<=\w{3})(?:ful|ing|ed|ous|ive|ic|al|ish|able|i?est|i?ness|ly|some|ant|ent|y)$"
# How close in meaning an unlisted word must be to a mood.
_CLOSE = 0.45
# A word that is in more synopses than this is probably the subject of a film.
_MAX_SYNOPSES = 40
# Among more words than this, one that merely resembles a mood is more likely a detail of a plot.
_MAX_WORDS_TO_GUESS = 3


def is_mood(text: str) -> bool:
    """Whether the text is nothing but a listed way to ask for a mood, as "a scary movie" is."""
    return text in mood_phrases() or " ".join(content_words(text)) in mood_phrases()


def find_listed_moods(fact_index: FactIndex, finder: EntityFinder) -> None:
    feelings = {feeling: mood for mood in all_moods().values() for feeling in mood.feelings}
    phrases = mood_phrases()
    for start in range(len(finder.words)):
        before = finder.text(max(start - 5, 0), start)
        for end in finder.possible_ends(start, _LONGEST_PHRASE):
            text = finder.text(start, end)
            mood = phrases.get(text) or phrases.get(_as_listed(text)) or phrases.get(singular(text))
            if end == start + 1:
                mood = mood or phrases.get(without_comparative(fact_index, text))
            # A film can be sad, but only a person is "exhausted".
            is_about_a_person = text.endswith(("ed", "over")) and not before.endswith(("a", "an", "about", "the"))
            if text in feelings and (re.search(_BEFORE_A_FEELING, before) or is_about_a_person):
                mood = feelings[text]
            elif mood and (before.endswith("about") or finder.is_inside_a_name(start, end)):
                continue
            if mood:
                finder.add(start, end, Term(MOOD, mood.name, finder.span(start, end), is_phrase=True))
                break


def guess_moods(fact_index: FactIndex, finder: EntityFinder) -> None:
    """An effect that is close to no mood is recorded as not understood."""
    skipped = STOP_WORDS | FILLER | NEGATIONS
    left = {at: word for at, word in enumerate(finder.words) if at not in finder.used and word.text not in skipped}
    left = {at: word for at, word in left.items() if not is_category(word.text) and finder.completed(word) == word}
    for at, word in left.items():
        is_effect = bool(re.search(_BEFORE_AN_EFFECT, finder.text(max(at - 4, 0), at))) and at - 1 not in finder.used
        counts = film_counts(fact_index, word.text)
        is_subject = counts["plot"] > _MAX_SYNOPSES or counts["name"] or is_common_theme(fact_index, word.text)
        is_likely = re.search(_DESCRIBES, word.text) and not is_subject and len(left) <= _MAX_WORDS_TO_GUESS
        if not (is_likely or is_effect):
            continue
        mood, closeness = _closest_mood(fact_index, word.text)
        if mood and closeness >= _CLOSE:
            finder.add(at, at + 1, Term(MOOD, mood.name, word.span, is_phrase=True, misspelt=word.text))
        elif is_effect and not is_common_theme(fact_index, word.text):
            finder.used.add(at)
            finder.not_understood.append(word)


def _as_listed(phrase: str) -> str:
    return " ".join(_AS_LISTED.get(word, word) for word in phrase.split())


def _closest_mood(fact_index: FactIndex, word: str) -> tuple[Mood | None, float]:
    """Closeness is the mean of two similarities: to the mood's nearest word, and to all of its words together."""
    if word.endswith("less") or not len(vector := _vectors(fact_index, [word, re.sub(_DESCRIBES, "", word)])):
        return None, 0
    closeness = {
        mood: float((vectors @ vector[0]).max() + centre @ vector[0]) / 2
        for mood, vectors, centre in _mood_vectors(fact_index)
    }
    return max(closeness.items(), key=lambda each: each[1], default=(None, 0))


@lru_cache(1)
def _mood_vectors(fact_index: FactIndex) -> list[tuple[Mood, Array, Array]]:
    found = []
    for mood in all_moods().values():
        if len(vectors := _vectors(fact_index, [each for each in (mood.name, *mood.words) if each.isalpha()])):
            found.append((mood, vectors, vectors.sum(0) / np.linalg.norm(vectors.sum(0))))
    return found


def _vectors(fact_index: FactIndex, words: list[str]) -> Array:
    rows = fact_index.vector_of[stems_of(fact_index, words)]
    return unpacked(fact_index.stem_vectors[rows[rows >= 0]])
