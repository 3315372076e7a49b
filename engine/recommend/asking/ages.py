"""Finding how old the viewers are. Words for children of no given age, such as "my kids", are in assets/requests.toml.

Missing a child's age is worse than mistaking a character's age for it, so an age is the viewer's unless the text
shows otherwise.
"""

import re
from collections.abc import Iterator, Sequence

from engine.catalogue.stems import STOP_WORDS
from engine.query.terms import AGE
from engine.recommend.asking.countries import is_category
from engine.recommend.asking.entities import EntityFinder
from engine.recommend.asking.requests import FILLER, matches, terms_meaning

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth"
_VALUE_OF = {word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words.split(), 1)}
_NUMBER = rf"(?:1[0-7]|[1-9]|{_CARDINALS.replace(' ', '|')})(?: and a half)?"
_AGES = rf"(?P<ages>{_NUMBER}(?:(?: (?:and|or|to)(?: an?| almost| nearly)?)? {_NUMBER})*)"
_NOT_A_COUNT = r"(?! (?:hours?|min\w*|stars?|people|of|more|days?|weeks?|films|movies)\b)"
_YOUNG = "(?:{children}|boys?|girls?|brother|sister|cousins?|eldest|oldest)"
_YEARS_OLD = (
    rf"(?:{_AGES} ?(?:(?:years?|yrs?|y) ?olds?|yos?|y os?|years of age)|\w+ months? olds?)(?: {_YOUNG})?"
    "(?! (?:self|me|brain|mind|eyes|memory)\\b)"
)
_ROUGHLY = "(?: only| just| nearly| almost| about| both)?"
_LINK = f"(?:(?:who )?(?:is|are)|whos|hes|shes|theyre|turns|turning|turned|aged?|of){_ROUGHLY}"
_GRADE = rf"(?P<grade>{_ORDINALS.replace(' ', '|')}|[1-8](?=st|nd|rd|th))(?:st|nd|rd|th)? grade(?:rs?)?"
_PUPILS = "(?:{children}|class|pupils|students)"
# Each pattern comes with the starts of some words that it needs. These count even in the description of a plot.
_OWN_CHILD = (
    (rf"(?:(?:(?:for|with) )?(?:my|our)|(?:for|have) an?) {_YEARS_OLD}", "year yr y month"),
    (rf"(?:my|our) (?:\w+ )?{_YOUNG}(?: just)? {_LINK} {_AGES}{_NOT_A_COUNT}(?: years?(?: old)?)?", "my our"),
)
_ANY_CHILD = (
    (rf"(?:(?:for|with) {{mine}})?{_YEARS_OLD}", "year yr y month"),
    (rf"(?:for )?(?:aged?|ages|(?:suitable|appropriate) (?:for|from)) {_AGES}(?: and (?:up|over))?", "age suit appro"),
    (rf"(?:for|with|my|our|in) {{mine}}(?:{_GRADE}|year (?P<year>[1-9])s?)(?: {_PUPILS})?", "grade year"),
    (rf"year (?P<year>[1-9]) {_PUPILS}", "year"),
    (rf"{{mine}}{_YOUNG}(?: {_LINK}|(?= \w+ (?:and )?{_NUMBER}\b)) {_AGES}{_NOT_A_COUNT}", ""),
    (rf"(?:im|i am|hes|shes|theyre|(?:he|she) is|they are){_ROUGHLY} {_AGES}{_NOT_A_COUNT}", "i he she they"),
)
_BESIDE_A_CHILD = rf"(?:{_LINK}|{{children}}) {_AGES}{_NOT_A_COUNT}"
_PLOT_FOLLOWS = frozenset(("about", "where", "follows", "following", "featuring", "starring", "involving", "story"))
_SHOWS_A_VIEWER = frozenset(("for", "my", "our", "have"))
# How old the youngest pupils are in an American grade, and in an English school year, beyond its number.
_GRADE_AGE, _SCHOOL_YEAR_AGE = 5, 4
_ASSUMED_AGE, _UNDER_SCHOOL_AGE = 7, 4
# From this age, somebody in "a 12 year old assassin" is taken to be a character.
_MAY_BE_A_CHARACTER = 10


def find_ages(finder: EntityFinder, *, is_request: bool) -> set[int]:
    """Add a term for each age that is given in numbers, and return the ages."""
    ages = set(_add_ages(finder, _OWN_CHILD + _ANY_CHILD if is_request else _OWN_CHILD))
    # A request has its phrases read later. Of those, only this one is safe to read in a plot.
    for start, end, _ in () if is_request else matches(finder, "for (?:my|our) {children}", "my our"):
        finder.add(start, end, *terms_meaning(f"age:{_ASSUMED_AGE}", finder.span(start, end)))
    return ages


def keep_youngest(finder: EntityFinder, given: set[int]) -> None:
    """The youngest viewer decides, and an age that was given counts for more than one that was assumed."""

    def viewers() -> dict[int, int]:
        firsts = {at: each.terms[0] for at, each in finder.entities.items() if each.terms}
        return {at: int(term.value) for at, term in firsts.items() if term.kind is AGE and not term.negated}

    if viewers():
        given = given | set(_add_ages(finder, [(_BESIDE_A_CHILD, "")]))
    ages = viewers()
    # "My toddler and her 9 year old brother" are two children, but "my kids, aged 9" are not.
    youngest = [age for age in ages.values() if age <= _UNDER_SCHOOL_AGE or not given] + list(given)
    for at in ages:
        end, terms = finder.entities[at]
        finder.add(at, end, *terms_meaning(f"age:{min(youngest)}", finder.span(at, end)), *terms[1:])


def _add_ages(finder: EntityFinder, patterns: Sequence[tuple[str, str]]) -> Iterator[int]:
    for pattern, needs in patterns:
        unused = (word.text for at, word in enumerate(finder.words) if at not in finder.used)
        if not any(text[0].isdecimal() or text in _VALUE_OF for text in unused):
            return
        for start, end, found in matches(finder, pattern, needs, across_commas=True):
            age = _youngest_in(found)
            if not _is_a_character(finder, start, end, age):
                finder.add(start, end, *terms_meaning(f"age:{age}", finder.span(start, end)))
                yield age


def _youngest_in(found: re.Match[str]) -> int:
    groups = found.groupdict()
    for group, added in (("ages", 0), ("grade", _GRADE_AGE), ("year", _SCHOOL_YEAR_AGE)):
        typed = (groups.get(group) or "").split()
        if values := [_VALUE_OF.get(word) or int(word) for word in typed if word.isdecimal() or word in _VALUE_OF]:
            return min(values) + added
    return 1  # an age in months


def _is_a_character(finder: EntityFinder, start: int, end: int, age: int) -> bool:
    if finder.words[start].text in _SHOWS_A_VIEWER:
        return False
    for at in range(start, 0, -1):
        if finder.breaks_before(at) or finder.words[at - 1].text in _SHOWS_A_VIEWER:
            break
        if finder.words[at - 1].text in _PLOT_FOLLOWS and finder.text(at - 2, at - 1) not in ("how", "what"):
            return True
    after = finder.text(end, end + 1)
    is_described = after and not (finder.breaks_before(end) or after in STOP_WORDS | FILLER or is_category(after))
    return bool(is_described) and age >= _MAY_BE_A_CHARACTER and finder.words[start].text != "with"
