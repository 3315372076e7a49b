"""Negation of names and plain words, which only a library can recognise.

Exact terms are negated earlier, by engine/query/negation.py. A word in the scope of a negation is either ruled out or
dropped. It never counts in a film's favour.
"""

import re

from engine.catalogue.genres import genre_names
from engine.catalogue.stems import STOP_WORDS, singular
from engine.query.model import Span, Term
from engine.query.negation import LINKING_WORDS, NEGATIONS, negation_length
from engine.query.ranges import YEAR_PATTERN, parse_year_range
from engine.query.terms import AGE, COUNTRY, GENRE, WORD, YEAR
from engine.recommend.asking.countries import COUNTRIES_OF, countries_meant
from engine.recommend.asking.requests import FILLER
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.vocabulary import MOODS, genre_meant, is_common_theme, is_theme, short_length_term

_MAX_THEME_WORDS = 3
_REST_OF_A_LIST = r"(?i)(?:, ?[\w -]{1,25}){1,4}?,? n?or "


def apply_negations(sentence: Sentence, *, only_mentions: bool = False) -> None:
    """With `only_mentions`, films and people can be negated but other words cannot."""
    query, at = sentence.query, 0
    # Where negated text ends. The parser has read "no horror" already, but "or zombies" may continue it.
    negated_ends = {term.span.end for term in query.terms if term.negated and query.text[term.span.start] != "-"}
    while at < len(sentence.words):
        start = _scope_start(sentence, at, negated_ends)
        end = at if start is None else _negate(sentence, at, start, only_mentions=only_mentions)
        if end > at:
            sentence.used.update(range(at, end))
            negated_ends.add(sentence.words[end - 1].span.end)
        at = end if end > at else sentence.mentions[at].end if at in sentence.mentions else at + 1


def _scope_start(sentence: Sentence, at: int, negated_ends: set[int]) -> int | None:
    """Where the negated words may start, if a negation starts or continues at this word."""
    word, text, mentions = sentence.words[at], sentence.query.text, sentence.mentions
    if at not in mentions:
        if word.text == "non" and is_theme(sentence.index, sentence.text(at, at + 2)):
            return None
        if length := negation_length([each.text for each in sentence.words[at:]]):
            return at + length
    end = len(text[: word.span.start].rstrip(" ,/"))
    if end not in negated_ends:
        return None
    gap, mention = text[end : word.span.start], mentions.get(at) or mentions.get(at + 1)
    # In "without zombies and vampires" the negation continues past "and". In "no gore and funny" it does not.
    is_same_kind = not any(term.is_phrase for term in mention.terms) if mention else sentence.word(at + 1).endswith("s")
    if word.text == "or" or (word.text == "and" and is_same_kind and "," not in gap):
        return at if at in mentions else at + 1
    is_listed = "/" in gap or (re.match(_REST_OF_A_LIST, text[end:]) and not genre_meant(word.text))
    return at if is_listed else None


def _negate(sentence: Sentence, first: int, at: int, *, only_mentions: bool) -> int:
    """Negate what follows the negation at `first`. Returns where its scope ends, or `first` if it is empty."""
    end = first
    while at < len(sentence.words) and (at == first or not sentence.breaks_before(at)):
        if mention := sentence.mentions.get(at):
            if not (mention.terms and mention.terms[0].kind is AGE):
                negated = [term.negated_from(sentence.words[first].span.start) for term in mention.terms[:1]]
                sentence.add(at, mention.end, *negated)
                return mention.end
            at = end = mention.end  # In "nothing my kids would find scary", the children are still watching.
        elif sentence.word(at) in LINKING_WORDS or sentence.word(at) in FILLER:
            at += 1
        elif only_mentions or sentence.word(at) in STOP_WORDS | NEGATIONS | {"mind", "care"}:
            break
        else:
            return _negate_words(sentence, first, at)
    return end


def _negate_words(sentence: Sentence, first: int, start: int) -> int:
    words, index = sentence.words, sentence.index
    end = _theme_end(sentence, start, len(words)) or start + 1
    while _scope_includes(sentence, end):
        end += 1
    themes, rest, at = [], [], start
    while at < end:
        if stop := _theme_end(sentence, at, end):
            themes.append((at, stop))
        else:
            rest.append(words[at])
        at = stop or at + 1
    if not themes and not is_theme(index, sentence.text(start, end)) and is_theme(index, rest[-1].text):
        themes, rest = [(end - 1, end)], rest[:-1]
    # After "won't" comes a verb, as in "I won't regret", and not something to rule out.
    if themes or sentence.word(first) in ("wont", "wouldnt", "shouldnt"):
        sentence.dropped += rest
    else:
        themes = [(start, end)]
    for number, (begin, stop) in enumerate(themes):
        span = sentence.span(begin if number else first, stop)
        sentence.add(begin, stop, _ruling_out(sentence, sentence.text(begin, stop), span))
    return end


def _scope_includes(sentence: Sentence, at: int) -> bool:
    """Whether the negation covers this word too. A genre, country or year ends it, as in "no zombies horror"."""
    text = sentence.word(at)
    if not text or at in sentence.mentions or sentence.breaks_before(at):
        return False
    is_wanted = genre_meant(text) or text in COUNTRIES_OF or re.fullmatch(YEAR_PATTERN, text)
    return not (is_wanted or text in STOP_WORDS or text in NEGATIONS or text in LINKING_WORDS)


def _theme_end(sentence: Sentence, start: int, limit: int) -> int | None:
    """Where the longest theme, genre or country that starts here ends."""
    for end in range(min(start + _MAX_THEME_WORDS, limit), start, -1):
        if any(at in sentence.mentions or sentence.breaks_before(at) for at in range(start + 1, end)):
            continue
        text = sentence.text(start, end)
        is_known = is_common_theme(sentence.index, text) or is_common_theme(sentence.index, singular(text))
        if is_known or genre_meant(text) or text in COUNTRIES_OF:
            return end
    return None


def _ruling_out(sentence: Sentence, text: str, span: Span) -> Term:
    if text == "long":
        return short_length_term(span)
    if re.fullmatch(YEAR_PATTERN, text):
        bounds, label = parse_year_range(text)
        return Term(YEAR, label, span, negated=True, bounds=(bounds,))
    # A horror film that is "not scary" is still a horror film.
    if text not in MOODS and (genres := genre_names(genre_meant(text))):
        return Term(GENRE, genres[0], span, negated=True)
    if text in COUNTRIES_OF and len(countries_meant(sentence.index, text)):
        country, *others = COUNTRIES_OF[text]
        return Term(COUNTRY, text if others else country, span, negated=True)
    return Term(WORD, text, span, negated=True)
