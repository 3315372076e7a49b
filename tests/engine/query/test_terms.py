"""Every declared term is documented, and is answered wherever a query can be typed."""

import re

import pytest

from engine.query.parsing import parse_query
from engine.query.terms import KINDS, from_diary
from engine.state.diary_terms import FOR_FILMS, FOR_VIEWINGS
from tests.support import ROOT, add_source

TABLE = (ROOT / "docs/reference/queries.md").read_text("utf-8").partition("## Terms")[2].partition("\n## ")[0]
EXAMPLES = [example for row in re.findall(r"^\| `.*?\|(.*?)\|", TABLE, re.M) for example in re.findall("`(.+?)`", row)]
IMDB_RATINGS = """Const,Your Rating,Date Rated,Title,Title Type,Runtime (mins),Year
tt0113277,8,2022-03-01,Heat,Movie,170,1995
tt0364569,6,2024-01-01,Oldboy,Movie,120,2003
"""


def examples_of(kind):
    return [example for example in EXAMPLES if parse_query(example).terms[0].kind is kind]


@pytest.mark.parametrize("kind", KINDS, ids=repr)
def test_a_term_is_in_the_manual(kind):
    assert examples_of(kind)


@pytest.mark.parametrize("kind", KINDS, ids=repr)
def test_a_diary_term_is_implemented_and_says_whether_it_implies_seen(kind):
    is_about_the_diary = kind.select is from_diary
    assert (kind in FOR_FILMS or kind in FOR_VIEWINGS) == is_about_the_diary
    assert (kind.implies_seen is not None) == is_about_the_diary
    assert kind.per_viewing == (kind in FOR_VIEWINGS)


@pytest.mark.parametrize("kind", KINDS, ids=repr)
def test_a_term_and_its_negation_divide_the_diary_between_them(kind, with_facts, run, tmp_path):
    (tmp_path / "ratings.csv").write_text(IMDB_RATINGS)
    run("import", tmp_path / "ratings.csv")
    run("log", "tt0113277", "--date", "2022-03-01", "--tag", "cinema")
    run("log", "tt0364569")
    run("list", "new", "Top ten")
    if kind.name == "on":
        (tmp_path / "nas").mkdir()
        (tmp_path / "nas/Heat (1995).mkv").touch()
        add_source(tmp_path / "nas")
    example = examples_of(kind)[0]
    for command in ("list", "films"):
        halves = [run("diary", command, sign + example, "--json") for sign in ("", "-")]
        assert sorted(each["year"] for half in halves for each in half) == [1995, 2003]
