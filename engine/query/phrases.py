"""Plain phrases that mean exact terms: "90s", "under 100 minutes", "no horror", "march 2022". terms.py uses them."""

import re
from datetime import date

from engine.catalogue.genres import genre_bits, genre_names
from engine.catalogue.stems import singular
from engine.catalogue.titles import FIRST_YEAR, LAST_YEAR
from engine.query.model import Bounds, ParsedRange, Phrase, Span, Term, TermKind
from engine.query.negation import EXCEPTION
from engine.query.ranges import (
    LAST_DAY,
    MAX_MINUTES,
    MONTHS,
    YEAR_PATTERN,
    minutes_between,
    parse_date_range,
    parse_year_range,
    written_years,
    years_between,
)

_DECADES_IN_WORDS = {
    "twenties": "1920s", "thirties": "30s", "forties": "40s", "fifties": "50s", "sixties": "60s", "seventies": "70s",
    "eighties": "80s", "nineties": "90s", "noughties": "00s",
}  # fmt: skip
_DECADE = rf"(?:(?:19|20)?[0-9]0['’]?s|{'|'.join(_DECADES_IN_WORDS)})"
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "few": 4, "four": 4, "five": 5, "ten": 10, "twenty": 20}
_SHORTER = r"under|less than|shorter than|at most|up to|within|max|no (?:more|longer) than|<=?|≤"
_LONGER = r"over|more than|longer than|at least|>=?|≥"
_NUMBER = r"[0-9]{1,3}(?:\.[0-9])?|(?<![a-z])(?:an?|one|two|three)"
_COUNT = rf"(?P<count>{_NUMBER})(?: and a half)?"
_FEATURE_FILM_MINUTES = range(70, 241, 5)
_UNIT = r"(?P<unit>m(?:in(?:ute)?s?)?|minut?|h(?:ou?r?s?|rs?)?)(?: and a half)?"
_GENRE = r"(?:sci(?:ence)?[ -]?fi(?:ction)?|film[ -]noir|[a-z]+)"
# A time that a story is set in, or somebody's age, is not a year of release.
_NOT_A_RELEASE = (
    r"\b(?:(?:set|place|during|about)\s+(?:in\s+)?(?:the\s+)?|(?:my|his|her|their)\s+|under[ -])(?:\w+[ -])?$"
)
# The end of a phrase about the diary, so that "with a note in a bottle" and "not rated R" stay plain words.
_PHRASE_END = (
    r"(?= *(?:$|[^\w ]|[0-9]|(?:and|but|or|yet|no|not|with|without|by|from|before|after|since|watched|tagged)\b))"
)
_ENTRIES = r"(?:(?:entries|viewings) (?:that )?)?"
_PARTS_OF_A_DECADE = {"early": (0, 4), "mid": (3, 7), "late": (5, 9)}


def plain(pattern: str, needs: str, value: str = "", *, negated: bool = False, is_about_diary: bool = True) -> Phrase:
    """A phrase that needs no parsing. The pattern may give the term's value, in a group called `value`."""

    def parse(kind: TermKind, found: re.Match[str]) -> list[Term]:
        return [Term(kind, found.groupdict().get("value") or value or kind.fixed_value, Span(*found.span()), negated)]

    return Phrase(pattern, parse, needs, is_about_diary)


def having(nouns: str, participles: str, needs: str) -> tuple[Phrase, ...]:
    """The ways to say that a field is empty or filled in: "no note", "unrated", "with a date"."""
    noun = rf"(?:an? |any )?(?:{nouns})"
    without = (
        r"(?:(?:with|has|have|having) )?(?:no|neither)|without|missing|lacking|lacks|(?:does|do)(?: not|n['’]?t) have"
    )
    never = r"(?:not|never|(?:have|has|is|are)n['’]?t)(?: yet| been)?"
    absent = (
        rf"{_ENTRIES}(?:{without}|empty|blank)[ -]+{noun}",
        rf"(?:{nouns}) (?:is |are )?(?:missing|empty|blank|unknown){_PHRASE_END}",
        rf"{_ENTRIES}{never}[ -]+(?:{participles}){_PHRASE_END}(?: yet)?",
        rf"un-?(?:{participles})(?: entries| viewings)?",
    )
    present = rf"{_ENTRIES}(?<!watch )(?:with|has|have|having) {noun}{_PHRASE_END}"
    return plain("|".join(absent), needs, negated=True), plain(present, needs)


def _term(kind: TermKind, found: re.Match[str], *values: ParsedRange) -> list[Term]:
    label = " or ".join(value.label for value in values)
    return [Term(kind, label, Span(*found.span()), bounds=tuple(value.bounds for value in values), is_phrase=True)]


def _watched(kind: TermKind, found: re.Match[str]) -> list[Term]:
    month = parse_date_range(f"{found['month']} {found['year']}")
    (first, last), side = month.bounds, found.groupdict().get("side")
    sides = {"before": Bounds(1, first - 1), "after": Bounds(last + 1, LAST_DAY), "since": Bounds(first, LAST_DAY)}
    return _term(kind, found, ParsedRange(sides[side], f"{side} {month.label}") if side else month)


def _watched_in_years(kind: TermKind, found: re.Match[str]) -> list[Term]:
    return _term(kind, found, parse_date_range(written_years(*_relative_years(found))))


def _year_or_decade(text: str) -> ParsedRange:
    return parse_year_range(_DECADES_IN_WORDS.get(text, text))


def _minutes(found: re.Match[str], part: str = "count") -> int:
    number = _COUNTS.get(found[part]) or float(found[part])
    if not found["unit"].startswith("h"):
        return round(number)
    return round(60 * number) + (30 if part == "count" and "half" in found[0] else 0)


def _lengths_between(kind: TermKind, found: re.Match[str]) -> list[Term]:
    shortest, longest = sorted(_minutes(found, part) for part in ("least", "count"))
    return _term(kind, found, minutes_between(max(shortest, 1), longest))


def _rough_length(kind: TermKind, found: re.Match[str]) -> list[Term]:
    """Only lengths that a feature film could have, since "48 hours" and "88 minutes" are titles."""
    minutes = _minutes(found)
    if minutes not in _FEATURE_FILM_MINUTES:
        return []
    return _term(kind, found, minutes_between(minutes - minutes // 8, minutes + minutes // 8))


def _length(kind: TermKind, found: re.Match[str]) -> list[Term]:
    minutes = _minutes(found)
    value = minutes_between(1, minutes) if found["shorter"] else minutes_between(minutes, MAX_MINUTES)
    return _term(kind, found, value)


def _decades(kind: TermKind, found: re.Match[str]) -> list[Term]:
    if re.search(_NOT_A_RELEASE, found.string[max(found.start() - 30, 0) : found.start()]):
        return []
    values = [_year_or_decade(decade) for decade in re.findall(_DECADE, found[0])]
    first = int(values[0].bounds.low)
    if found["part"]:
        values[0] = years_between(*(first + offset for offset in _PARTS_OF_A_DECADE[found["part"]]))
    if re.search(r"-|–|\bto\b", found["more"]):
        values = [years_between(int(values[0].bounds.low), int(values[-1].bounds.high))]
    return _term(kind, found, *values)


def _years(kind: TermKind, found: re.Match[str]) -> list[Term]:
    return _term(kind, found, parse_year_range(f"{found['first']}-{found['last']}"))


def _years_relative_to(kind: TermKind, found: re.Match[str]) -> list[Term]:
    return _term(kind, found, years_between(*_relative_years(found)))


def _recent_years(kind: TermKind, found: re.Match[str]) -> list[Term]:
    count = found["count"] or "a"
    years = _COUNTS.get(count) or int(count)
    first = date.today().year - years * (10 if found["unit"] == "decade" else 1)
    return _term(kind, found, years_between(first, LAST_YEAR))


def _relative_years(found: re.Match[str]) -> tuple[int, int]:
    """The first and last year of "before 2020", "since the 90s" or "in 1994"."""
    first, last = map(int, _year_or_decade(found["year"]).bounds)
    sides = {"before": (FIRST_YEAR, first - 1), "after": (last + 1, LAST_YEAR), "since": (first, LAST_YEAR)}
    side = {"pre": "before", "post": "after"}.get(found["side"], found["side"])
    return sides.get(side, (first, last))


def _no_genre(kind: TermKind, found: re.Match[str]) -> list[Term]:
    """Continues through "no horror or war", for as long as the words are genres."""
    terms, start = [], found.start()
    for item in re.compile(rf"(?:(?:or|nor) |/)?({_GENRE}) ?").finditer(found.string, *found.span("genres")):
        names = genre_names(genre_bits([item[1]]) or genre_bits([singular(item[1])]))
        if not names:
            break
        terms.append(Term(kind, names[0], Span(start, item.end(1)), negated=True))
        start = item.end()
    return terms


_HAS_A_YEAR, _HAS_A_LENGTH = "19|20", r"[0-9][ -]?[mh]|(?:an?|one|two|three|half)[ -]?(?:ho|hr|min)"
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|sept"
DATES = (
    Phrase(
        rf"(?:watched |seen )?(?P<side>before|after|since) (?P<month>{_MONTH}),? (?P<year>{YEAR_PATTERN})",
        _watched,
        needs="before|after|since",
        is_about_diary=True,
    ),
    Phrase(
        rf"(?:(?:i )?(?:saw|watched|seen) )?(?:in )?(?P<month>{_MONTH}),? (?P<year>{YEAR_PATTERN})",
        _watched,
        _HAS_A_YEAR,
    ),
    # Not after "I" or "I've", which is how people describe a film that they are trying to remember.
    Phrase(
        rf"(?<!\bi )(?<!ve )(?:watched|logged|viewed|seen) (?P<side>before|after|since|in) (?P<year>{YEAR_PATTERN})",
        _watched_in_years,
        needs="watched|logged|viewed|seen",
        is_about_diary=True,
    ),
)
_LENGTHS = {
    rf"(?:(?P<shorter>{_SHORTER})|{_LONGER}) ?{_COUNT} ?{_UNIT}(?: long)?": _length,
    rf"{_COUNT} ?{_UNIT} (?:(?P<shorter>or (?:less|under|shorter)|max|tops)|or (?:more|longer))": _length,
    rf"(?:between |from )?(?P<least>{_NUMBER})(?: ?[-–] ?| to | and ){_COUNT} ?{_UNIT}(?: long)?": _lengths_between,
    rf"(?:about |around |roughly )?{_COUNT}[ -]?{_UNIT}(?:[ -]long)?": _rough_length,
}
LENGTHS = tuple(Phrase(pattern, parse, _HAS_A_LENGTH) for pattern, parse in _LENGTHS.items())
YEARS = (
    Phrase(
        r"(?:released |made )?(?:between |from )?"
        rf"(?P<first>{YEAR_PATTERN})(?: ?[-–] ?| to | and )(?P<last>{YEAR_PATTERN})",
        _years,
        _HAS_A_YEAR,
    ),
    Phrase(
        rf"(?:released |made )?(?P<side>before|after|since|pre|post)[ -](?:the )?(?P<year>{_DECADE}|{YEAR_PATTERN})",
        _years_relative_to,
        "before|after|since|pre|post",
    ),
    Phrase(rf"(?P<side>from|of|made in|released in) (?P<year>{YEAR_PATTERN})", _years_relative_to, _HAS_A_YEAR),
    Phrase(
        rf"(?:(?P<part>early|mid|late)[ -])?{_DECADE}(?P<more>(?:(?: ?[-–/,] ?| or | and | to )(?:the )?{_DECADE})*)",
        _decades,
        "0|ties",
    ),
    Phrase(
        rf"(?:from|made in|released in) the (?:last|past) (?:(?P<count>[1-9][0-9]?|{'|'.join(_COUNTS)}) )?"
        r"(?P<unit>year|decade)s?",
        _recent_years,
        "last|past",
    ),
    Phrase(
        r"(?:from|made|released) (?:in )?(?:this|the 21st) century",
        lambda kind, found: _term(kind, found, years_between(2000, LAST_YEAR)),
        "century",
    ),
)
TO_REWATCH = plain(
    r"(?:(?:an? |my |one of my )?(?:old )?favou?rites? )?"
    r"(?:(?:to|worth|can|could) (?:re-?watch(?:ing)?|revisit|(?:watch|see|watching|seeing) again)|comfort re-?watch)"
    r"|re-?watch(?= an? | some| one of)(?: (?:an?|one of my) (?:old )?favou?rites?)?|(?:old|one of my) favou?rites?",
    "re-?watch|revisit|again|favo",
)
NO_GENRES = Phrase(
    rf"(?:no|not|non|without|{EXCEPTION})[ -](?:an? )?(?P<genres>{_GENRE}(?:(?: n?or |/){_GENRE})*)",
    _no_genre,
    r"\bno|without|except",
)
