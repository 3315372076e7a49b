"""Finding the moods that a request asks for in listed words. mood_guesses.py finds the rest."""

import re

from engine.catalogue.stems import content_words, singular
from engine.library.fact_index import FactIndex
from engine.query.model import Term
from engine.query.terms import MOOD
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.moods import all_moods, mood_phrases
from engine.recommend.asking.vocabulary import without_comparative

_LONGEST_PHRASE = 6
_AS_LISTED = {"us": "me", "you": "me", "our": "my", "your": "my", "ya": "me"}
_DEGREE = "so|very|really|pretty|quite|a|bit|little|kinda|kind|of|super|totally|too|just|all|absolutely"
_BEFORE_A_FEELING = rf"(?:\b(?:im|i am|we are|feeling|i feel|ive been)|^were)(?: (?:{_DEGREE}))*$"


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
            if text in feelings and re.search(_BEFORE_A_FEELING, before):
                mood = feelings[text]
            elif mood and (before.endswith("about") or finder.is_inside_a_name(start, end)):
                continue
            if mood:
                finder.add(start, end, Term(MOOD, mood.name, finder.span(start, end), is_phrase=True))
                break


def _as_listed(phrase: str) -> str:
    return " ".join(_AS_LISTED.get(word, word) for word in phrase.split())
