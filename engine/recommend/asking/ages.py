"""Working out how old the youngest viewer is, from the wordings in assets/requests.toml.

Missing a child's age is worse than mistaking a character's age for it, so an age is the viewer's unless the text
shows otherwise.
"""

import re

from engine.query.terms import AGE
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.requests import SKIPPED, Match, matches, terms_meaning
from engine.recommend.asking.sentence import Sentence
from engine.recommend.asking.vocabulary import read_table

_PLOT_FOLLOWS = {"about", "where", "follows", "following", "featuring", "starring", "involving", "story", "set"}
_SHOWS_A_VIEWER = {"for", "my", "our", "have"}
_UNDER_SCHOOL_AGE = 4
# From this age, somebody in "a 12 year old assassin" is taken to be a character.
_MAY_BE_A_CHARACTER = 10


def find_ages(sentence: Sentence, *tables: str) -> None:
    for table in tables:
        for match in matches(sentence, table, across_commas=True):
            start, end, (age, is_given) = match.start, match.end, _youngest_in(match)
            if not _is_a_character(sentence, start, end, age):
                sentence.add(start, end, *terms_meaning(f"age:{age}", sentence.span(start, end)))
                sentence.given_ages |= {age} if is_given else set()


def keep_youngest(sentence: Sentence) -> None:
    """The youngest viewer decides, and an age that was given counts for more than one that was assumed."""
    if _viewers(sentence):
        find_ages(sentence, "beside_a_child")
    ages, given = _viewers(sentence), sentence.given_ages
    # "My toddler and her 9 year old brother" are two children, but "my kids, aged 9" are not.
    youngest = [age for age in ages.values() if age <= _UNDER_SCHOOL_AGE or not given] + list(given)
    for at in ages:
        end, terms, _ = sentence.mentions[at]
        sentence.add(at, end, *terms_meaning(f"age:{min(youngest)}", sentence.span(at, end)), *terms[1:])


def _viewers(sentence: Sentence) -> dict[int, int]:
    """Each age, by the position of its first word."""
    firsts = {at: each.terms[0] for at, each in sentence.mentions.items() if each.terms}
    return {at: int(term.value) for at, term in firsts.items() if term.kind is AGE and not term.negated}


def _youngest_in(match: Match) -> tuple[int, bool]:
    """The age, and whether it was given in numbers."""
    requests, groups = read_table("requests"), match.found.groupdict()
    value_of = {
        word: n for part in ("cardinal", "ordinal") for n, word in enumerate(requests["parts"][part].split("|"), 1)
    }
    typed = re.findall("[a-z]+|[0-9]+", groups.get("ages") or groups.get("school") or "")
    numbers = [value_of.get(word) or int(word) for word in typed if word.isdecimal() or word in value_of]
    # "Grade 3" adds its number to the age at which grades start.
    start = next((age for stage, age in requests["school"].items() if stage in (groups.get("school") or "")), 0)
    return (start + min(numbers, default=0)) or match.phrase["assumed"], bool(numbers)


def _is_a_character(sentence: Sentence, start: int, end: int, age: int) -> bool:
    if sentence.word(start) in _SHOWS_A_VIEWER:
        return False
    for at in range(start, 0, -1):
        if sentence.breaks_before(at) or sentence.word(at - 1) in _SHOWS_A_VIEWER:
            break
        if sentence.word(at - 1) in _PLOT_FOLLOWS and sentence.word(at - 2) not in ("how", "what"):
            return True
    after = sentence.word(end)
    is_described = after and not (sentence.breaks_before(end) or after in SKIPPED or is_category(after))
    return bool(is_described) and age >= _MAY_BE_A_CHARACTER and sentence.word(start) != "with"
