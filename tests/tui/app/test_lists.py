import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.exporting import list_markdown
from engine.text import printable
from tests.support import examples, unsaved
from tests.tui.driver import running
from tui.pages.parts.list_keys import ask_for_text


@pytest.fixture
def top(diary, run):
    for title in ("heat", "casino", "fargo"):
        run("list", "add", "Top", title)
    return diary


def order(run, name="top"):
    return [film["title"] for film in run("list", "show", name, "--json")["films"]]


def test_a_list_from_the_shell(top, run):
    assert run("list", "add", "TOP", "jaws", "--at", 1, "--note", "Bigger\nboat") == "Added Jaws (1975) to “Top”\n"
    assert run("list", "add", "top", "jaws") == "Jaws (1975) is on “Top” already\n"
    assert run("list", "move", "top", "fargo", 2, "--json")["position"] == 2
    assert run("list", "remove", "top", "heat", "--json")["position"] is None
    run("list", "edit", "top", "--ranked", "--description", "So far", "--name", "Best")
    shown = "Best  2 of 3 seen, ranked\nSo far\n\n1. Jaws (1975)  seen\n     Bigger\n     boat\n2. Fargo (1996)  ★★★★\n3. Casino (1995)\n"
    assert run("list", "show", "best") == shown
    assert run("list", "show", "--json") == [
        {"name": "Best", "description": "So far", "ranked": True, "size": 3, "seen": 2}
    ]
    assert [film["position"] for film in run("list", "show", "best", "-is:seen", "--json")["films"]] == [3]
    run("list", "delete", "best")
    run("undo")
    assert run("list", "show", "best") == shown


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("show", "nope"), "The lists are “Top”"),
        (("show", "top", "year:soon"), "^^^"),
        (("move", "top", "heat", 4), "from 1 to 3"),
        (("add", "top", "jaws", "--at", 0), "from 1 to 4"),
        (("add", "other", "jaws", "--at", 2), "from 1 to 1"),
        (("remove", "top", "vertigo"), "not on “Top”"),
        (("note", "top", "jaws", "x"), "not on “Top”"),
        (("add", " ", "jaws"), "needs a name"),
        (("new", "TOP"), "already a list"),
        (("edit", "top"), "what to change"),
    ],
)
def test_a_refusal_changes_nothing(top, run, refused, words, cause):
    before = run("export", "--json")
    assert cause in refused("list", *words)
    assert run("export", "--json") == before


def test_a_name_may_start_with_a_minus(diary, run):
    run("list", "add", "--", "-ish", "heat")
    assert run("list", "show", "--json", "--", "-ish")["size"] == 1


def test_markdown_replaces_no_file_unasked(top, run, refused, tmp_path):
    (path := tmp_path / "list-top.md").write_text("mine")
    assert "already there" in refused("list", "export", "top", "--output", tmp_path)
    assert path.read_text() == "mine"
    run("list", "export", "top", "--output", path, "--force")
    assert path.read_text() == "# Top\n\n- Heat (1995)\n- Casino (1995)\n- Fargo (1996)\n"


def test_ranked_goes_out_and_comes_in(top, run, tmp_path):
    run("list", "edit", "top", "--ranked")
    run("list", "new", "Loose")
    run("export", "--output", tmp_path / "all.json")
    (folder := tmp_path / "trakt").mkdir()
    index = [{"name": name, "ids": {"trakt": at}, "display_numbers": at == 1} for at, name in ((1, "A"), (2, "B"))]
    (folder / "lists-lists.json").write_text(json.dumps(index))
    for at in (1, 2):
        item = {"listed_at": "2024-01-01T00:00:00Z", "movie": {"title": "Heat", "year": 1995}}
        (folder / f"lists-list-{at}-x.json").write_text(json.dumps([item]))
    run("profile", "add", "other")
    for path in (tmp_path / "all.json", folder):
        run("import", path, "--profile", "other")
    found = run("list", "show", "--json", "--profile", "other")
    assert {each["name"]: each["ranked"] for each in found} == {"A": True, "B": False, "Loose": False, "Top": True}


PIECES = [
    *"*_`[]()<>#!|~&\\-+=:.1 a",
    "\n",
    "\n\n",
    "    ",
    "<b>",
    "&amp;",
    "1. ",
    "[x](http://a.b)",
    "www.a.bc",
    "---",
]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@examples(60)
@given(name=AWKWARD, description=AWKWARD, title=AWKWARD, note=AWKWARD, ranked=st.booleans())
def test_markdown_renders_as_the_text_that_was_typed(starter, name, description, title, note, ranked):
    me, name, title = unsaved(starter), f"{name}q", f"{title}q"
    me.edits.add_list(name, description, ranked=ranked)
    me.edits.add_to_list(Film(title), name, note=note)
    tokens = MarkdownIt("gfm-like").parse(list_markdown.write(me.linked, me.edits.find_list(name)))
    me.close()
    blocks = [each.tag for each in tokens if each.nesting >= 0 and each.tag not in ("", "p")]
    assert blocks == ["h1", "ol" if ranked else "ul", "li"]
    inline = [child for each in tokens for child in each.children or ()]
    assert {child.type for child in inline} <= {"text", "hardbreak"}
    shown = "".join(child.content for child in inline)
    assert "".join(shown.split()) == "".join(printable(name + description + title + note).split())


@examples(20)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), max_size=8))
def test_moves_do_what_they_do_to_a_plain_list(starter, moves):
    me, titles = unsaved(starter), [f"Own {letter}" for letter in "vwxyz"]
    for title in titles:
        me.edits.add_to_list(Film(title), "L")
    for at, position in moves:
        title = titles.pop(at % len(titles))
        if position == 0:
            me.edits.remove_from_list(Film(title), me.edits.find_list("L"))
            me.edits.add_to_list(Film(title), "L")
            titles.append(title)
        else:
            me.edits.move_in_list(Film(title), me.edits.find_list("L"), position)
            titles.insert(position - 1, title)
    assert [me.profile.records[number].film.title for number in me.edits.find_list("L").items] == titles
    me.close()


def test_a_list_that_was_deleted_elsewhere_is_not_edited(diarist, run):
    diarist.edits.add_list("Gone")
    gone = diarist.edits.find_list("gone")
    run("list", "delete", "gone")
    with pytest.raises(MatineeError, match="deleted meanwhile"):
        diarist.edits.edit_list(gone, description="Written in vain")


@given(st.text("\\n\na", max_size=8))
def test_editing_on_one_line_keeps_breaks_and_backslashes(text):
    ask = ask_for_text("", f"a{text}a", lambda saved: saved)
    assert "\n" not in ask.value
    assert ask.answered(f"{ask.value}!").text == f"a{text}a!"


async def test_lists_in_the_app(top, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("list", "add", "Another [b]", "alien")
    async with running(top) as app:
        await app.type("ctrl+l")
        assert app.cursor_line.split()[1:5] == ["Another", "[b]", "1", "100%"]
        await app.type("j", "#", "e", "One\\nTwo", "enter")
        assert "2 of 3 seen · ranked One Two 1 ✓ Heat (1995) 2 Casino (1995) 3 ✓ Fargo" in app.pane
        await app.type("enter", "G", "M", "9", "enter")
        assert "from 1 to 3" in app.dialog
        await app.type("backspace", "1", "enter", "N", "Snow", "enter")
        assert (app.cursor_line.split()[1], app.film.title) == ("1", "Fargo")
        assert "On this list Snow" in app.pane
        await app.type("J")
        assert order(run) == app.listed == ["Heat", "Fargo", "Casino"]
        await app.type("u", "E", "enter", "enter")
        written = "# Top\n\nOne  \nTwo\n\n1. Fargo (1996)\n\n   Snow\n\n2. Heat (1995)\n\n3. Casino (1995)\n"
        assert (tmp_path / "list-top.md").read_text() == written
        (tmp_path / "list-top.md").write_text("mine")
        await app.type("E", "enter", "enter")
        assert "already there" in app.dialog
        await app.type("enter", "f", "casino", "enter")
        assert app.cursor_line.split()[1] == "3"
        await app.type("escape", "escape")
        assert app.cursor_line.split()[1] == "Top"
        await app.type("f1", "ctrl+p", "another", "enter")
        assert (app.tab, app.listed) == ("Watchlist", ["Alien"])


async def test_the_watchlist_reverses_and_several_films_leave_a_list_at_once(top, run):
    async with running(top) as app:
        await app.type("f5")
        best_first = app.listed
        await app.type("O")
        assert app.listed == best_first[::-1]
        await app.type("tab", "#", "space", "space", "d", "y")
        assert order(run) == ["Fargo"]
        assert app.cursor_line.split()[1] == "1"


def test_tonight(top, run, refused):
    assert run("tonight", "genre:animation", "--json")["title"] == "Toy Story"
    assert "Fargo (1996)" in run("tonight", "--list", "top", "year:1996")
    assert "No film on the watchlist fits" in refused("tonight", "year:1950")
