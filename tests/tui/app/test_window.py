"""The shell and its widgets: scrolling, the mouse, late content, themes, and how the screens look."""

import os
import re
from pathlib import Path

import pytest
from textual import events

from tests.tui.driver import running
from tui.dialogs.dialog import Dialog
from tui.model.actions import SCREEN_KEYS
from tui.widgets.lines_view import LinesView

SNAPSHOTS = Path(__file__).with_name("snapshots")


def assert_looks_like(name, app):
    """MATINEE_NEW_SNAPSHOTS=1 writes them anew."""
    path, text = SNAPSHOTS / f"{name}.txt", "".join(f"{line.rstrip()}\n" for line in app.lines)
    if os.environ.get("MATINEE_NEW_SNAPSHOTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_the_diary_its_form_and_the_stats_look_as_they_should(diary, size):
    async with running(diary, size) as app:
        for name, keys in {"diary": ("f4", "j"), "form": ("e",), "stats": ("escape", "f6")}.items():
            await app.type(*keys)
            assert_looks_like(f"{name}-{size[0]}", app)


async def test_one_key_goes_to_each_screen_even_from_the_search_box(diary):
    async with running(diary) as app:
        for key, name in SCREEN_KEYS.items():
            await app.type("/he", key)
            assert app.tab == name


async def test_the_wheel_and_the_scrollbar_move_the_list_and_take_the_cursor_along(diary):
    async with running(diary) as app:
        first, rows = app.film, app.app.window.rows
        for _ in range(4):
            rows.post_message(events.MouseScrollDown(rows, 5, 5, 0, 0, 0, False, False, False))
        await app.until(lambda: app.film != first)
        await app.pilot.wait_for_animation()
        await app.settle()
        assert first.title not in app.text
        top = rows.scroll_y
        await app.pilot.click(rows.vertical_scrollbar, offset=(0, 15))
        await app.pilot.wait_for_animation()
        await app.settle()
        assert rows.scroll_y > top
        assert app.film.title[:20] in app.cursor_line


async def test_a_double_click_opens_the_film(diary):
    async with running(diary) as app:
        await app.type("f4")
        await app.click("Fargo", times=2)
        assert (app.lines[1].strip(), app.page.table()) == ("Fargo (1996)", None)


async def test_columns_come_with_the_room_and_what_is_cut_has_an_ellipsis(diary, run):
    run("log", "dr strangelove or how i learned to stop worrying and love the bomb")
    async with running(diary) as app:
        await app.type("f4")
        assert ("…" in app.cursor_line, "Genre" in app.lines[3]) == (True, False)
        await app.pilot.resize_terminal(160, 45)
        await app.settle()
        assert app.lines[3].split()[1:7] == ["On", "Stars", "Title", "Year", "Genre", "Note"]


async def test_the_pane_scrolls_and_starts_at_its_top_for_the_next_film(diary, run):
    run("log", "casino", "--note", "\n".join(f"line {number}." for number in range(40)))
    async with running(diary) as app:
        await app.type("f4")
        assert "line 39." not in app.pane
        await app.type("." * 15)
        assert "line 39." in app.pane
        await app.type("j")
        await app.type("k")
        assert app.pane.startswith("Casino (1995)")


async def test_text_in_the_pane_is_selected_with_the_mouse_and_copied(diary):
    async with running(diary) as app:
        await app.type("f4", "j")
        y = next(y for y, line in enumerate(app.lines) if "Bank job" in line)
        x = app.lines[y].index("Bank job")
        await app.pilot.mouse_down(offset=(x, y))
        await app.pilot.hover(offset=(x + 8, y))
        await app.pilot.mouse_up(offset=(x + 8, y))
        await app.type("ctrl+c")
        assert (app.app.clipboard, app.has_ended) == ("Bank job", False)


async def test_a_pane_that_was_left_scrolled_shows_nothing_of_the_film_before(diary, run):
    run("log", "casino", "--note", "long word " * 400)
    async with running(diary) as app:
        for keys in ("f4", "...", "f6", "f1"):
            await app.type(keys)
        assert "long word" not in app.text


async def test_what_is_worked_out_late_is_about_the_film_that_is_shown_then(diary):
    async with running(diary) as app:
        await app.type("/toy story")
        await app.type("ctrl+u", "casino")
        await app.until(lambda: "Because" in app.pane)
        assert app.pane.startswith("Casino (1995)")
        assert app.session.recommendations.because(app.film)[0] in app.pane


@pytest.mark.parametrize("theme", ["ansi-dark", "ansi-light"])
async def test_a_terminal_theme_uses_only_the_terminals_colours(diary, theme):
    async with running(diary) as app:
        await app.type("T", theme, "enter")
        for keys in (["f1"], ["f3"], ["f6"], ["f4", "e"], ["escape", "ctrl+p"]):
            await app.type(*keys)
            strips = app.app.screen._compositor.render_strips()
            styles = [segment.style for strip in strips for segment in strip if segment.style]
            colours = {colour for style in styles for colour in (style.color, style.bgcolor) if colour}
            assert len(colours) > 2
            assert not [colour for colour in colours if colour.triplet]


async def test_mounting_the_dialogs_ahead_of_time_shows_nothing_and_leaves_nothing_behind(diary):
    async with running(diary) as app:
        before, dialogs = app.text, app.app.dialogs

        def all_are_mounted():
            assert app.text == before
            return len(app.app.query(Dialog)) == 4 and not any(each.display for each in app.app.query(Dialog))

        await app.until(all_are_mounted, 0)
        await app.type("ctrl+p")
        assert app.dialog.startswith("Type to filter Rate it: 1")
        assert dialogs.current.region in app.app.screen.region


@pytest.mark.parametrize("opener", ["/", "f", "ctrl+p", "l"])
async def test_a_field_follows_text_that_is_longer_than_it_is(diary, opener):
    async with running(diary) as app:
        await app.type(opener, "start " + "and so on " * 12 + "finish")
        field = app.app.screen.focused
        assert app.words_in(field).endswith("finish")
        await app.type("home")
        await app.until(lambda: app.words_in(field).startswith("start"))


@pytest.mark.parametrize("key", ["f6", "enter"])
async def test_the_first_page_without_a_list_has_its_scrollbar(diary, key):
    async with running(diary, (80, 14)) as app:
        await app.until(lambda: app.app.window.query("#whole"))
        await app.type(key)
        bar = app.app.window.pane.query_one(LinesView).vertical_scrollbar
        assert bar.window_virtual_size > bar.window_size > 0
        assert len({segment.style for strip in bar.render_lines(bar.size.region) for segment in strip}) > 1


@pytest.mark.parametrize("size", [(50, 16), (80, 12), (120, 40)])
async def test_open_choices_and_fields_follow_a_resize(diary, size):
    async with running(diary, (70, 24)) as app:
        await app.type("ctrl+p", "down")
        await app.pilot.resize_terminal(*size)
        await app.settle()
        first = next(at for at, line in enumerate(app.lines) if "Rate it: 1" in line)
        assert "Rate it: 2" in app.lines[first + 1]
        assert re.search(r"Rate it: 2 +2[^│]{0,3}│", app.lines[first + 1])
        assert app.app.dialogs.current._highlighted.text == "Rate it: 2"
        await app.type("qqq")
        assert app.dialog.startswith("qqq No matches.")
        await app.type("down", "enter", "escape", "f", "and so on " * 14 + "finish")
        await app.pilot.resize_terminal(45, 24)
        await app.settle()
        assert app.words_in(app.app.window.search).endswith("finish")
