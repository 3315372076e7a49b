"""The steps that recognise films, people, phrases and moods in a query's plain words, in the order they are taken."""

from functools import cache

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.stems import STOP_WORDS, singular
from engine.query.negation import NEGATIONS
from engine.query.terms import FAVOURITE, KINDS, STUDIO
from engine.recommend.asking import ages, credits, people, requests, titles
from engine.recommend.asking.countries import COUNTRIES_OF, is_category
from engine.recommend.asking.misspelling import corrected_word
from engine.recommend.asking.mood_guesses import guess_moods
from engine.recommend.asking.mood_words import find_listed_moods
from engine.recommend.asking.moods import all_moods
from engine.recommend.asking.negation import apply_negations
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.times import RECENT, find_short
from engine.recommend.asking.vocabulary import COMMON_THEME, film_counts, is_theme

_BEFORE_A_SUBJECT = frozenset(("about", "where", "featuring", "involving", "set", "likes", "loves", "into", "with"))


def read_request(sentence: Sentence) -> None:
    """Each step uses up the words that it recognises, so the surest come first."""
    titles.find_cued_titles(sentence)
    _correct_spelling(sentence)
    ages.find_ages(sentence, "own_child", "age")
    credits.find_makers(sentence)
    credits.find_periods(sentence)
    credits.find_roles(sentence)
    people.find_people(sentence)
    titles.find_capitalised_titles(sentence)
    requests.find_movements(sentence)
    requests.find_phrases(sentence)
    requests.find_countries(sentence)
    ages.keep_youngest(sentence)
    find_listed_moods(sentence)
    credits.find_studios(sentence)
    credits.find_surnames(sentence)
    requests.leave_out(sentence, "unknown")
    people.find_misspelt_people(sentence)
    requests.leave_out(sentence, "occasion")
    guess_moods(sentence)

    has_phrase = any(term.is_phrase or term.kind is STUDIO for term in sentence.terms)
    has_asides = sentence.dropped or sentence.not_understood
    sentence.is_everyday = bool(has_phrase or has_asides or sentence.query.terms_of(FAVOURITE))
    may_have_strays = sentence.is_everyday and bool(sentence.mentions)
    if sentence.is_everyday:
        requests.leave_out(sentence, "circumstance")
    apply_negations(sentence)
    find_short(sentence)
    if may_have_strays:
        _drop_stray_words(sentence)


def read_search(sentence: Sentence) -> None:
    """A search of the diary has names and negations, and its other words are only words."""
    titles.find_cued_titles(sentence)
    credits.find_roles(sentence)
    people.find_people(sentence)
    titles.find_capitalised_titles(sentence)
    people.find_misspelt_people(sentence)
    apply_negations(sentence)
    find_short(sentence)


def read_plot(sentence: Sentence) -> None:
    """Memories are often wrong, so in a long one only a child's age rules a film out."""
    titles.find_cued_titles(sentence)
    if not sentence.query.is_literal:
        ages.find_ages(sentence, "own_child", "child_in_a_plot")
        ages.keep_youngest(sentence)
    if not sentence.query.is_plot:
        people.find_people(sentence)
        titles.find_capitalised_titles(sentence)
        apply_negations(sentence, only_mentions=True)


def _correct_spelling(sentence: Sentence) -> None:
    """A word with a capital may be a name, and the last word may be only half typed."""
    words, query = list(sentence.words), sentence.query
    for at, word in sentence.unused():
        if not (at and query.text_at(word.span).istitle()) and not (query.ends_mid_word and word == words[-1]):
            words[at] = word._replace(text=corrected_word(sentence.index, word.text, _expected_words))
    sentence.words = tuple(words)


@cache
def _expected_words() -> frozenset[str]:
    moods = [each for mood in all_moods().values() for each in (mood.name, *mood.words, *mood.feelings, *mood.signs)]
    cues = [cue.replace("…", "") for kind in KINDS for cue in kind.cues]
    others = " ".join((*moods, *cues, *SHOWN_GENRES, *COUNTRIES_OF)).lower().replace("-", " ").split()
    return STOP_WORDS | NEGATIONS | requests.request_words() | frozenset(others)


def _drop_stray_words(sentence: Sentence) -> None:
    """Leave out words that many synopses have but that name no subject, such as "flew" in "flew under the radar"."""
    for at, (text, _) in sentence.unused():
        if text in _BEFORE_A_SUBJECT:
            break
        if text in requests.SKIPPED or text in RECENT or is_category(text) or not text.isalpha():
            continue
        counts = film_counts(sentence.index, text)
        phrases = (singular(text), sentence.text(at - 1, at + 1), sentence.text(at, at + 2))
        is_subject = any(is_theme(sentence.index, each) for each in phrases)
        if not is_subject and counts["plot"] > COMMON_THEME + counts["name"] + 2 * counts["topic"]:
            sentence.dropped.append(sentence.take([at]))
