"""Recognising a mood in words that are not listed for it.

Grammar says whether a clause is about the viewer, and so cannot describe a plot. Each of its words then votes for the
moods that have a word of similar meaning.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.stems import stem
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex, unpacked
from engine.query.model import Term
from engine.query.negation import NEGATIONS
from engine.query.terms import MOOD
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.moods import all_moods
from engine.recommend.asking.requests import SKIPPED
from engine.recommend.asking.sentence import Mention, Sentence
from engine.recommend.asking.vocabulary import film_counts, is_common_theme


class _About(Enum):
    EFFECT = auto()  # what the film should do to the viewer: "shred my nerves"
    STATE = auto()  # how the viewer is: "today was rotten"
    FILM = auto()


_SUBJECT_FOLLOWS = {"about", "involving", "featuring", "where", "starring", "into", "interested"}
_SETTING_FOLLOWS = {"set in", "set on", "set at", "set during"}
_CONJUNCTIONS = frozenset(("and", "but", "or", "so", "because"))
_EFFECT = r"""(?x)\b(?:(?!(?:show|give|find|get|recommend|suggest|tell|teach|take|pick|for|with|to)\ )\w+\ (?:me|us|you)
    | (?:give|get)s?\ (?:me|us|you)(?!\ an?\ |\ some|\ any)
    | (?!(?:for|with|is|film|movie|one|something|that)\ )\w+\ (?:my|our|your)
    | (?:want|need|like|mood|something|film|movie)\ to\ (?!see|watch|put|learn|know|find|go\b|visit|hear|try|explore)\w+
    | something\ that | thatll | that\ will | wanna\ (?!see|watch)\w+ | feels?\ like
    | (?:need|could\ use|could\ do\ with)\ (?:an?|some)\ \w+$)\b"""
_STATE = r"""(?x)
    (?!.*\b(?:want|need|look|mood|fan|crav|favo|love|use\b|do\ with|(?:some|any)thing|film|movie|ready|after))
    (?:im | ive | weve | were | its | my | feeling | been | had | (?:i|we)\ (?:am|are|feel|had|have|just|got|can|cant)
    | (?:i|just)\ (?:got|\w+ed) | (?:today|work|life|everything|this\ week)\ (?:is|was|has|suck\w+)
    | (?:so\ |very\ |totally\ )?\w+(?:ed|over)(?:\ out)?$)\b"""
# The endings of words that describe. The vector of any other rare word says more about its spelling than its meaning.
_DESCRIBES = r"(?<=\w{3})(?:ful|ing|ed|ous|ive|ic|al|ish|able|i?est|i?ness|ly|some|ant|ent|y)$"
_UNRELATED = 0.3  # words that are no more similar than this give no vote
# A listed word gives one vote. A mood needs a few on average from an effect, and more if it may be a subject.
_FEW_VOTES, _SOME_VOTES, _MANY_VOTES = 0.3, 0.5, 0.8
# A word that is in more synopses than this is probably the subject of a film.
_MAX_SYNOPSES = 40
# Among more words than this, one that merely resembles a mood is more likely a detail of a plot.
_MAX_WORDS_TO_GUESS = 3


def guess_moods(sentence: Sentence) -> None:
    """An effect that is close to no mood is recorded as not understood."""
    free = [
        at
        for at, word in sentence.unused()
        if not (word.text in SKIPPED or word.text in NEGATIONS or is_category(word.text))
        and sentence.completed(word) == word
    ]
    for clause in _clauses(sentence) if free and not _is_part_of_a_title(sentence) else ():
        if left := [at for at in free if at in clause]:
            text = _unexplained_text(sentence, clause)
            if re.match(_STATE, text) and _read_state(sentence, clause, left):
                continue
            if re.search(_EFFECT, text):
                _read_effect(sentence, clause, left)
            elif len(free) <= _MAX_WORDS_TO_GUESS:
                _read_description(sentence, left)


def _read_state(sentence: Sentence, clause: range, left: list[int]) -> bool:
    """In "it's been a brutal week", a word that is listed for a mood does not ask for that mood."""
    voters = sorted([*left, *_listed_in(sentence, clause)])
    votes = _votes(sentence, voters, _About.STATE)
    if is_known := votes.sum(0).max() >= _SOME_VOTES:
        _add(sentence, voters, votes)
    return bool(is_known)


def _read_effect(sentence: Sentence, clause: range, left: list[int]) -> None:
    listed = _listed_in(sentence, clause)
    # In "make me laugh at zombies", the zombies are not part of the figure of speech.
    is_sign = dict(zip(left, _votes(sentence, left, _About.EFFECT).max(1) >= _SOME_VOTES, strict=True))
    figure = [at for at in left if is_sign[at] or not is_common_theme(sentence.index, sentence.word(at))]
    if not figure:
        return
    if len(listed) > 1 or any(sentence.mentions[at].end > at + 1 for at in listed):
        sentence.used.update(figure)  # the rest of "rip my heart out of my chest"
        return
    voters = sorted([*figure, *listed])
    votes = _votes(sentence, voters, _About.EFFECT)
    # One suggestive word among several proves little, as with the eyes in "pull the wool over my eyes".
    if listed or votes.mean(0).max() >= (_FEW_VOTES if figure == left else _MANY_VOTES):
        _add(sentence, voters, votes)
    elif figure == left:
        sentence.not_understood.append(sentence.take(figure))


def _read_description(sentence: Sentence, left: list[int]) -> None:
    fact_index, texts = sentence.index, [sentence.word(at) for at in left]
    themes = [text for text in (*texts, " ".join(texts)) if is_common_theme(fact_index, text)]
    if len(left) > 1 and len(themes) < len(left) and " ".join(texts) not in themes:
        votes = _votes(sentence, left, _About.EFFECT)
        if votes.min(0).max() >= _FEW_VOTES:
            _add(sentence, left, votes)
            return
    for at, text in zip(left, texts, strict=True):
        counts = film_counts(fact_index, text)
        is_subject = counts["plot"] > _MAX_SYNOPSES or counts["name"] or text in themes
        if re.search(_DESCRIBES, text) and not is_subject:
            votes = _votes(sentence, [at], _About.FILM)
            if votes.max() >= _SOME_VOTES:
                _add(sentence, [at], votes)


def _add(sentence: Sentence, positions: list[int], votes: Array) -> None:
    """The mood with the most votes replaces any that one of these words is listed for."""
    name = list(all_moods())[votes.sum(0).argmax()]
    listed = [sentence.mentions.pop(at).terms[0].value for at in positions if at in sentence.mentions]
    typed = sentence.take(positions)
    term = Term(MOOD, name, typed.span, is_phrase=True, misspelt="" if name in listed else typed.text)
    sentence.mentions[positions[0]] = Mention(positions[-1] + 1, (term,))


def _listed_in(sentence: Sentence, clause: range) -> list[int]:
    mentions = sentence.mentions
    return [at for at in clause if at in mentions and any(term.kind is MOOD for term in mentions[at].terms[:1])]


def _unexplained_text(sentence: Sentence, clause: range) -> str:
    """Without names and phrases, so that the "my" of "my kids" does not count."""
    moods = _listed_in(sentence, clause)
    known = sentence.used - {at for start in moods for at in range(start, sentence.mentions[start].end)}
    return " ".join("|" if at in known else sentence.word(at) for at in clause)


def _clauses(sentence: Sentence) -> Iterator[range]:
    """The positions of each clause's words, up to any that give a subject."""
    start, count = 0, len(sentence.words)
    has_subject = False
    for at in range(count + 1):
        is_subject = sentence.word(at) in _SUBJECT_FOLLOWS or sentence.text(at, at + 2) in _SETTING_FOLLOWS
        is_joined = sentence.word(at) in _CONJUNCTIONS
        is_relative = sentence.word(at) in ("that", "which") and sentence.word(at - 1) != "something"
        if at == count or is_subject or is_joined or is_relative or sentence.breaks_before(at):
            if not has_subject:
                yield range(start, at)
            start, has_subject = at + is_joined, is_subject


def _is_part_of_a_title(sentence: Sentence) -> bool:
    """As "catch me if" is."""
    text, catalogue = sentence.text(), sentence.catalogue
    if " " not in text:
        return False
    rows = np.flatnonzero(catalogue.search.containing(text) & (catalogue.fame >= WELL_KNOWN))
    return any(text in " ".join(words(catalogue.film(row).title)) for row in rows.tolist())


def _votes(sentence: Sentence, positions: Sequence[int], about: _About) -> Array:
    """A matrix with a row for each word and a column for each mood, from 0 to 1."""
    stems, vectors, shares = _vocabulary(sentence.index, about)
    found = []
    for text in (sentence.word(at) for at in positions):
        forms = [stem(text), stem(re.sub(_DESCRIBES, "", text))]
        # By its vector, "hopeless" is close to "hope".
        similarity = (vectors @ _vectors(sentence.index, forms).T).max(1) * (not text.endswith("less"))
        similarity = np.where(stems == forms[0], 1, similarity)
        found.append((((similarity - _UNRELATED) / (1 - _UNRELATED)).clip(0)[:, None] * shares).max(0))
    return np.array(found)


@lru_cache(len(_About))
def _vocabulary(fact_index: FactIndex, about: _About) -> tuple[Array, Array, Array]:
    """The stems that are listed for such a clause, their vectors, and the vote that each gives to each mood."""
    moods_of: dict[str, set[int]] = {}
    for number, mood in enumerate(all_moods().values()):
        listed = mood.feelings if about is _About.STATE else (mood.name, *mood.words)
        for word in filter(str.isalpha, listed + (mood.signs if about is _About.EFFECT else ())):
            moods_of.setdefault(stem(word), set()).add(number)
    shares = np.zeros((len(moods_of), len(all_moods())), np.float32)
    for row, numbers in zip(shares, moods_of.values(), strict=True):
        row[list(numbers)] = len(numbers) ** (-1 / 3)
    return np.array(list(moods_of)), _vectors(fact_index, list(moods_of)), shares


def _vectors(fact_index: FactIndex, stems: Sequence[str]) -> Array:
    """Zeros for a stem that the index has no vector for."""
    keys = np.array(stems, fact_index.stems.dtype)
    at = fact_index.stems.searchsorted(keys).clip(max=len(fact_index.stems) - 1)
    rows = np.where(fact_index.stems[at] == keys, fact_index.vector_of[at], -1)
    found = np.zeros((len(stems), fact_index.stem_vectors.shape[1]), np.float32)
    found[rows >= 0] = unpacked(fact_index.stem_vectors[rows[rows >= 0]])
    return found
