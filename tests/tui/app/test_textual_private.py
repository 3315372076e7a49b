"""Each use of a private part of Textual or textual-image still works, and no other module has one."""

import ast
import inspect
import os
import pkgutil
import re
import select
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from textwrap import dedent

import pytest
from textual.app import App
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.widgets import Input

import tui
from tui.runtime.textual_private import BareScreen, QuickEscapeParser, SteadyView

ROOT = Path(tui.__file__).parent.parent
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal or select on a pipe")


def app_with(screen_class, *widgets):
    class OneScreen(screen_class):
        def compose(self):
            yield from widgets

    class OneScreenApp(App):
        def get_default_screen(self):
            return OneScreen()

    return OneScreenApp()


# The first three tests also run on Textual's own class, so they fail when an override is no longer needed.


@pytest.mark.parametrize(("view_class", "is_resized"), [(SteadyView, False), (ScrollView, True)])
async def test_a_layout_that_changes_nothing_does_not_resize_a_steady_view(view_class, is_resized):
    resizes = []

    class View(view_class):
        DEFAULT_CSS = "View { border: round red; }"

        def _scroll_update(self, virtual_size):
            resizes.append(virtual_size)
            super()._scroll_update(virtual_size)

    view = View()
    async with app_with(Screen, view).run_test() as pilot:
        await pilot.pause()
        resizes.clear()
        view.screen.refresh(layout=True)
        await pilot.pause()
        assert bool(resizes) == is_resized
        await pilot.resize_terminal(50, 10)
        await pilot.pause()
        assert view.outer_size == (50, 10)


@pytest.mark.parametrize(("screen_class", "extras"), [(BareScreen, 0), (Screen, 2)])
async def test_a_bare_screen_has_no_tooltip_or_toast_widgets(screen_class, extras):
    app = app_with(screen_class)
    async with app.run_test(tooltips=True, notifications=True):
        assert len(app.screen.children) == extras


@pytest.mark.parametrize(("screen_class", "passes_focus"), [(BareScreen, False), (Screen, True)])
async def test_a_bare_screen_does_not_pass_on_the_focus_of_a_hidden_field(screen_class, passes_focus):
    hidden, other = Input(), Input()
    app = app_with(screen_class, hidden, other)
    async with app.run_test() as pilot:
        app.screen.set_focus(hidden)
        await pilot.pause()
        hidden.display = False
        await pilot.pause()
        assert app.focused is (other if passes_focus else None)


@needs_posix
def test_escape_is_reported_before_the_next_key_unless_a_sequence_follows(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as keys, os.fdopen(writing, "w") as keyboard:
        monkeypatch.setattr(sys, "stdin", keys)
        parser = QuickEscapeParser()

        def read(data):
            return [event.key for event in (*parser.feed(data), *parser.tick())]

        assert [read("\x1b"), read("4")] == [["escape"], ["4"]]
        print("[B", end="", file=keyboard, flush=True)
        assert [event.key for data in ("\x1b", "[B") for event in parser.feed(data)] == ["down"]


class Terminal:
    def __init__(self, descriptor):
        self._descriptor, self.printed = descriptor, ""

    def wait_for(self, text):
        while text not in self.printed:
            assert select.select([self._descriptor], [], [], 120)[0], self.printed[-500:]
            self.printed += os.read(self._descriptor, 1 << 16).decode(errors="replace")

    def type(self, text):
        os.write(self._descriptor, text.encode())


@contextmanager
def python_in_a_terminal(*arguments, typed_ahead=""):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    terminal = Terminal(ours)
    terminal.type(typed_ahead)
    with subprocess.Popen([sys.executable, *arguments], cwd=ROOT, stdin=theirs, stdout=theirs, stderr=theirs) as python:
        os.close(theirs)
        try:
            yield terminal
        finally:
            python.kill()
            os.close(ours)


@needs_posix
def test_textuals_driver_reads_keys_with_the_quick_escape_parser():
    script = """
from textual.app import App
from tui.runtime.textual_private import QuickEscapeParser, use_quick_escape

fed, feed = [], QuickEscapeParser.feed
QuickEscapeParser.feed = lambda self, data: fed.append(data) or feed(self, data)

class QuitsOnAKey(App):
    def on_key(self):
        self.exit()

use_quick_escape()
QuitsOnAKey().run()
print("fed:", "".join(fed), "end")
"""
    with python_in_a_terminal("-c", script, typed_ahead="x") as terminal:
        terminal.wait_for(" end")
        assert "fed: x end" in terminal.printed


@needs_posix
@pytest.mark.parametrize(("reply", "renderer"), [("", "halfcell"), ("\x1b[?62;4c", "sixel")])
def test_keys_typed_around_the_terminals_reply_about_images_are_kept(reply, renderer):
    script = """
from tui.runtime.textual_private import detect_image_support

keys = [event.key for event in detect_image_support()]
from textual_image.renderable import Image
print(Image.__module__, *keys, "end")
"""
    with python_in_a_terminal("-c", script, typed_ahead=f"4é\x1b[B{reply}t\x1b") as terminal:
        terminal.wait_for(" end")
        assert f".{renderer} 4 é down t escape end" in terminal.printed
        assert "Traceback" not in terminal.printed


@needs_posix
def test_the_app_gets_the_keys_typed_while_the_launch_asks_about_images(diary):
    diary.posters.mkdir(parents=True, exist_ok=True)
    with python_in_a_terminal("-m", "tui.cli", typed_ahead="]]]j") as terminal:
        terminal.wait_for("Bank job")


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


@cache
def private_members(cls):
    """The private names that a class defines, or uses on `self`."""
    nodes = ast.walk(ast.parse(dedent(inspect.getsource(cls))))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"}
    defined = {name for name, value in vars(cls).items() if inspect.isfunction(value) or isinstance(value, property)}
    return set(filter(is_private, used | defined))


def private_uses(module):
    """Private imports, private attributes of other objects, and private members shared with a Textual base class."""
    imports, attributes = set(), set()
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports |= {f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for alias in node.names}
        elif (
            isinstance(node, ast.Attribute)
            and is_private(node.attr)
            and ast.unparse(node.value) not in ("self", "super()")
        ):
            attributes.add(node.attr)
    uses = {name for name in imports if re.match(r"textual\S*\.(_|drivers)", name)}
    if any(name.startswith("textual") for name in imports):
        uses |= attributes - {"_replace", "_asdict"}  # those two are public parts of a named tuple
    for _, cls in inspect.getmembers(module, inspect.isclass):
        for base in cls.__mro__:
            if cls.__module__ == module.__name__ and base.__module__.startswith("textual."):
                uses |= private_members(cls) & private_members(base)
    return uses


def test_no_other_module_uses_a_private_part_of_textual():
    names = [each.name for each in pkgutil.walk_packages(tui.__path__, "tui.") if not each.name.endswith("__main__")]
    found = {name: uses for name in names if (uses := private_uses(import_module(name)))}
    assert found.pop("tui.runtime.textual_private") == {
        "textual._xterm_parser.XTermParser",
        "textual.drivers.linux_driver",
        "textual_image._terminal",
        "_size_updated",
        "_extend_compose",
        "_reset_focus",
    }
    assert found == {}
