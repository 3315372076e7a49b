import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.query.model import QueryError
from engine.query.parsing import PREFIXES, parse_query, quoted, shorthand
from engine.query.terms import GENRE, TAG, TITLE, YEAR

PIECES = [*(f"{field}:" for field in PREFIXES), *['-', '"', '“', ',', '/', '..', '90s', '1994', '2022-03', '4.5', '100', 'no', 'or', 'under', 'minutes', 'march', 'like', 'horror', 'İ', '½', '²'], " ", " ", "\n", "\0"]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def read(text, **how):
    query = parse_query(text, **how)
    return [term.label for term in query.terms], " ".join(word.text for word in query.words)


@pytest.mark.parametrize(
    ("text", "labels", "words"),
    [
        ("genre:noir -genre:horror language:korean", ["Film-Noir", "no Horror", "in korean"], ""),
        ('by:"wong kar-wai" WITH:collette like:heat funny', ["by wong kar-wai", "with collette", "like heat"], "funny"),
        ("year:90s year:2019- minutes:-100", ["1990-1999", "from 2019", "up to 100 min"], ""),
        ("watched:2022-03 tag:cinema stars:4-5 is:liked", ["watched 2022-03", "#cinema", "from 4★", "liked"], ""),
        ("watched:2021-2023 watched:2021-06..2022", ["watched 2021 to 2023", "watched 2021-06 to 2022"], ""),
        ("90s, under 100 minutes, no horror", ["1990-1999", "up to 100 min", "no Horror"], ""),
        ("80s/90s over 2 hours, no war or westerns", ["1980-1989 or 1990-1999", "from 120 min", "no War", "no Western"], ""),
        ("late 70’s, not sci-fi", ["1975-1979", "no Sci-Fi"], ""),
        ("before 1960 -gore", ["up to 1959", "no gore"], ""),
        ("rain in March 2022", ["watched 2022-03"], "rain"),
        ("eighties slasher, before the nineties", ["1980-1989", "up to 1989"], "slasher"),
        ("a woman in her thirties", [], "a woman in her thirties"),
        ("between 90 and 120 minutes heist", ["90-120 min"], "heist"),
        ("two to two and a half hours", ["120-150 min"], ""),
        ("2-3 hours", ["120-180 min"], ""),
        ("an hour and a half romcom", ["79-101 min"], "romcom"),
        ("under two and a half hours", ["up to 150 min"], ""),
        ("three-hour epic", ["158-202 min"], "epic"),
        ("like 88 minutes or 48 hours", [], "like 88 minutes or 48 hours"),
        ("set in the 80s", [], "set in the 80s"),
        ('"no horror"', [], "no horror"),
        ("No Country for Old Men", [], "no country for old men"),
        ("Mission: Impossible - Fallout", [], "mission impossible fallout"),
        ("alien:covenant slow-burn Amélie", [], "alien covenant slow burn amelie"),
    ],
)  # fmt: skip
def test_terms_and_phrases(text, labels, words):
    assert read(text) == (labels, words)


@pytest.mark.parametrize("term", ["year:199", "year:2000-1990", "stars:6", "stars:3.3", "minutes:x", "is:good", "watched:2022-13", "watched:2023-02-30", 'tag:""'])  # fmt: skip
def test_the_error_for_an_invalid_term_gives_its_span(term):
    text = f"funny {term} film"
    for typing in (False, True):
        with pytest.raises(QueryError) as raised:
            parse_query(text, typing=typing)
        assert text[slice(*raised.value.span)] == term


def test_a_long_plot_description_has_no_filters():
    assert read("I saw it in the 90s and it was not horror -at all " + "and so on " * 10)[0] == []


def test_every_prefix_of_a_valid_query_parses_while_typing():
    text = (
        'like:heat -genre:horror by:"wong kar-wai" year:1990-1999 minutes:90-120 watched:2022-03-14 stars:3.5-5 is:seen'
    )
    for end in range(len(text) + 1):
        assert not parse_query(text[:end], typing=True).words or text[end - 1] != ":"
    half = parse_query("funny year:19", typing=True)
    assert (half.terms, half.unfinished) == ((), (6, 13))
    assert read("minutes:-10", typing=True) == ([], "")


@given(texts, st.booleans())
def test_any_text_parses_or_raises_with_a_valid_span(text, typing):
    try:
        query = parse_query(text, typing=typing)
    except QueryError as error:
        assert 0 <= error.span.start < error.span.end <= len(text)
        return
    spans = sorted({*(term.span for term in query.terms), *(word.span for word in query.words)})
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(one.end <= other.start for one, other in itertools.pairwise(spans))
    assert hash(query) == hash(parse_query(text, typing=typing))


@given(st.text(min_size=1).filter(lambda value: value.strip() == value and not {"“", "”"} & set(value)))
def test_any_value_can_be_quoted(value):
    (term,) = parse_query(f"tag:{quoted(value)}").terms
    assert (term.kind, term.value) == (TAG, value)


@given(st.integers(1870, 2100), st.integers(1870, 2100))
def test_filter_options_become_a_query(one, other):
    years = (min(one, other), max(one, other))
    query = shorthand(genres=["Sci-Fi"], years=years, text="no horror 90s")
    assert (query.years, query.words) == (years, ())
    assert [term.kind for term in query.terms] == [GENRE, YEAR, TITLE]
