"""Drives the app through Textual's Pilot, and reads its screen as text."""

import asyncio
import re
from contextlib import asynccontextmanager, closing
from functools import partial

from textual import events
from textual.keys import _character_to_key

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.film import Filmmaker
from engine.discover.front_page.front_page import PageSection
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.viewing import FIELDS
from engine.session.app_context import AppContext
from tests.support import Diarist, films
from tui.app import MatineeApp
from tui.model.actions import SCREEN_KEYS
from tui.model.view import Heading

NAMED = (
    "enter", "escape", "tab", "space", "up", "down", "left", "right", "backspace", "pagedown", "pageup", "home", "end",
    *SCREEN_KEYS,
)  # fmt: skip
# From the first field of the log form.
TO_THE_NOTE = ("tab",) * (len(FIELDS) - 1)


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def type(self, *texts):
        """Send all the keys at once, like a very fast typist. A text such as "enter" is sent as that key."""
        self.press(*texts)
        await self.settle()

    def press(self, *texts):
        """The same, without waiting for the keys to be handled."""
        for text in texts:
            named = text in NAMED or text.startswith(("ctrl+", "shift+"))
            for key in [text] if named else text:
                character = " " if key == "space" else None if named else key
                self.app.post_message(events.Key(key if named else _character_to_key(key), character))

    async def settle(self):
        for _ in range(2):  # a new layout can resize the list, which queues more work
            taken = asyncio.Event()
            if self.app.call_later(taken.set):
                await self.until(partial(self._is_idle_after, taken), every=0.001)
            if not self.has_ended:
                await self.pilot.pause(0)

    def _is_idle_after(self, taken):
        return self.has_ended or (taken.is_set() and self.app.queue.idle.is_set())

    async def until(self, condition, every=0.02):
        async with asyncio.timeout(120):
            while not condition():
                await asyncio.sleep(every)

    async def click(self, text, **options):
        """Click the first place where the screen shows `text`."""
        y = next(y for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(self.lines[y].index(text), y), **options)
        await self.settle()

    @property
    def has_ended(self):
        return self.app.return_code is not None or not self.app.is_running

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def words_in(self, widget):
        """What a widget shows, on one line, however it was wrapped."""
        region = widget.content_region
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        shown = " ".join(strip.crop(region.x, region.right).text for strip in strips)
        return re.sub(r"\s+", " ", shown).strip()

    @property
    def pane(self):
        return self.words_in(self.app.window.pane)

    @property
    def dialog(self):
        return self.words_in(self.app.dialogs.current)

    @property
    def status(self):
        return self.words_in(self.app.window.query_one("#status"))

    @property
    def cursor_line(self):
        return next(line[1:].split("│")[0] for line in self.lines if line.startswith("│▸"))

    @property
    def session(self):
        return self.app.context.session

    @property
    def tab(self):
        return self.app.controls.navigation.tab

    @property
    def page(self):
        return self.app.controls.navigation.page

    @property
    def film(self):
        return self.page.current_film()

    @property
    def films(self):
        return [
            self.page.film_of(item)
            for item in self.page.cursor.items
            if not isinstance(item, Heading | Filmmaker | PageSection)
        ]

    @property
    def listed(self):
        return [film.title for film in self.films]

    @property
    def stored(self):
        return stored(self.app.context.home, self.app.context.profile_name)


def stored(home, name=None):
    """The films saved on disk, read through a separate connection."""
    with closing(Diarist(ActiveLibrary(home).ready(), ProfileManager(home).open(name), store_links=False)) as diarist:
        return films(diarist)


@asynccontextmanager
async def running(home, size=(80, 24)):
    app = MatineeApp(AppContext(home))
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        # The pane shows no reasons until the app has first been idle.
        await driver.until(lambda: app.presenter.has_paused or driver.has_ended)
        await driver.settle()
        yield driver
    # A job's process is ended by its worker, which must finish before the test's loop is closed.
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
