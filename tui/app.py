"""The Textual app: it connects the parts, queues keys and clicks, and notices what other programs change."""

import asyncio
import gc
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from textual import events, on
from textual.app import App

from engine.errors import MatineeError
from engine.session.app_context import AppContext
from engine.state.session_state import ProfileGoneError
from tui.background import Background
from tui.controls import Controls
from tui.dialogs.dialog import Dialog
from tui.dialogs.host import DialogHost
from tui.key_router import ALWAYS_QUIT, KeyRouter
from tui.model.requests import Destination, Go, Request, ShowMessage
from tui.model.status import Status
from tui.playing import Sittings
from tui.presenter import Presenter
from tui.request_handler import RequestHandler
from tui.runtime import themes
from tui.runtime.key_queue import KeyOrPaste, KeyQueue, key_name, split_alt_key
from tui.widgets.detail_pane import DetailPane
from tui.widgets.row_list import RowList
from tui.widgets.text_bar import TextBar
from tui.widgets.window import Window
lazy from tui.flows.setup import SetupFlow

_TICK_SECONDS = 1


class MatineeApp(App[str], inherit_bindings=False):
    """If the app has to stop because of an error, its result is the message to print."""

    TITLE = "Matinee"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, context: AppContext, typed_ahead: Sequence[events.Key] = ()) -> None:
        super().__init__()
        self._typed_ahead = typed_ahead
        themes.install(self, context.home.setting("theme"))
        self.context, self.window, self.status = context, Window(), Status()
        self.queue = KeyQueue(
            on_empty=self._draw,
            work_ahead=lambda: self.presenter.work_ahead(self.controls),
            has_quit=self._has_quit,
        )
        self.dialogs = DialogHost(self.window)
        self.background = Background(self, context, self.status, self._check_for_changes)
        self.sittings = Sittings(self, context, self.status, lambda: self.queue.add(self._ask_about_playing))
        self.presenter = Presenter(context, self.window, self.dialogs, self.status, self.background.jobs)
        self._keys = KeyRouter(
            self.window, self.dialogs, self.status, act=self._act, check_profiles=self._check_profiles
        )
        self._requests = RequestHandler(
            self,
            home=context.home,
            window=self.window,
            dialogs=self.dialogs,
            status=self.status,
            background=self.background,
            sittings=self.sittings,
        )
        self.controls: Controls | None = None  # until there is a library
        self._has_had_a_key = self._had_a_key_since_tick = self._is_closed = False

    def get_default_screen(self) -> Window:
        return self.window

    def refresh_css(self, animate: bool = True) -> None:
        # Choosing the theme at launch asks for this, which would parse the styles twice.
        if self.screen_stack:
            super().refresh_css(animate)

    async def on_mount(self) -> None:
        self.status.attempt(self._check_library)
        self.background.prepare_if_needed()
        self._draw()
        self.queue.add(self._wait_for_library)
        for key in self._typed_ahead:
            await self.on_event(key)
        self.call_after_refresh(self._after_first_paint)

    def _after_first_paint(self) -> None:
        gc.freeze()  # what the launch loaded is never garbage, so the collector can skip it
        self.run_worker(self.queue.run())
        self.set_interval(_TICK_SECONDS, self._tick)
        with suppress(AttributeError, NotImplementedError, RuntimeError):  # Windows has neither signal
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._hang_up)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    async def _wait_for_library(self) -> None:
        while not self.context.is_open and self.background.jobs.library.job:
            await asyncio.sleep(0.03)
            self.status.attempt(self._check_library)
            self._draw()
        self.status.attempt(self._check_library)
        if not self.context.is_open:
            self.exit(self.status.message.text if self.status.message else "No library could be opened.")
        elif not self._has_had_a_key:
            # Otherwise a key typed ahead would answer a question that the user has not seen.
            await self._act(self._greeting)

    def _greeting(self) -> Request:
        if self.context.should_offer_todays_films:
            return SetupFlow(self.context, self.background.jobs).first_run()
        offer = self.context.pending_offer
        return ShowMessage(f"{offer} Press Ctrl+G.") if offer and not self.status.message else None

    def on_unmount(self) -> None:
        self._save_and_close()

    def _hang_up(self) -> None:
        """The terminal has closed, so save and exit without restoring the screen."""
        self._save_and_close()
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGHUP)

    def _save_and_close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._save_draft()
            self.sittings.stop_following()
            self.context.close()

    # Keys and clicks

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, KeyOrPaste) or event.is_forwarded:
            await super().on_event(event)
            return
        self.app_focus = self._has_had_a_key = self._had_a_key_since_tick = True
        # Quitting need not wait for long work, but it does wait for keys that were typed before it.
        is_busy, key = self._requests.is_busy or self.controls is None, key_name(event)
        if is_busy and (key in ALWAYS_QUIT or (key == "q" and not self.queue)):
            self.exit()
        if key == "escape" and self._requests.stop_slow_work():
            self.queue.clear()  # those keys were meant for a dialog that will not open now
            return
        for each in split_alt_key(event):
            self.queue.add(partial(self._route_key, each))

    @on(Dialog.Pressed)
    def _dialog_pressed(self, message: Dialog.Pressed) -> None:
        self.queue.add(partial(self._route_key, events.Key(message.key, None)))

    @on(TextBar.Clicked)
    def _bar_clicked(self, message: TextBar.Clicked) -> None:
        self._click(lambda controls: controls.perform(message.link.action, message.link.key))

    @on(RowList.Clicked)
    def _row_clicked(self, message: RowList.Clicked) -> None:
        if message.twice and message.position is not None:
            self._click(lambda controls: controls.perform("open"))
        else:
            self._click(lambda controls: controls.navigation.page.click(message.position, message.column))

    @on(events.Click, "#search")
    def _search_clicked(self) -> None:
        if self.controls and not self.controls.navigation.is_typing:
            self._click(lambda controls: Go(Destination.TYPING))

    @on(RowList.Moved)
    def _list_moved(self) -> None:
        async def keep_cursor_in_view() -> None:
            allowed = self.window.rows.cursor_range
            if self.controls and allowed and self.window.has_list:
                page = self.controls.navigation.page
                if by := min(max(page.cursor.at, allowed.start), allowed.stop - 1) - page.cursor.at:
                    page.move(by)

        self.queue.add(keep_cursor_in_view)

    @on(DetailPane.Loaded)
    def _detail_loaded(self) -> None:
        self._check_for_changes()

    def on_text_selected(self) -> None:
        if self.window.get_selected_text():
            self.status.say("Press Ctrl+C to copy the selected text.")
            if self.queue.idle.is_set():
                self._draw()

    def _click(self, act: Callable[[Controls], Request]) -> None:
        async def step() -> None:
            if self.controls and not self.dialogs.current:
                self.status.clear()
                self.controls.navigation.stop_typing()
                await self._act(partial(act, self.controls))

        self.queue.add(step)

    async def _route_key(self, event: KeyOrPaste) -> None:
        assert self.controls is not None
        await self._keys.route(event, self.controls)

    async def _act(self, handler: Callable[[], Request]) -> None:
        """Bring the page up to date, run the handler of a key or click, and carry out its request."""
        assert self.controls is not None
        try:
            self._check_profiles()
            self.presenter.refresh_page(self.controls)
            await self._requests.carry_out(handler(), self.controls)
            self.presenter.refresh_page(self.controls)
        except MatineeError as error:
            self.status.show_error(str(error))

    async def _ask_about_playing(self) -> None:
        is_free = self.controls and not (self.dialogs.current or self.controls.navigation.is_typing)
        if is_free and self.sittings.questions:
            await self._act(self.sittings.questions.popleft())

    # Changes made by other programs

    def _tick(self) -> None:
        if self.queue.idle.is_set() and self.context.is_open:
            self.status.attempt(self.sittings.follow)
            if not (self._had_a_key_since_tick or self.dialogs.current):
                self._interrupt()
        self._had_a_key_since_tick = False
        self._check_for_changes()
        if self.queue.idle.is_set():
            self._save_draft()
            self.context.on_idle()
            if self.context.is_open:
                self.background.resume_facts()
                self.background.sync_if_due()
                self.background.sources.start_any_due()

    def _interrupt(self) -> None:
        """Only in a pause, or a key that was meant for the list would answer the question or clear the news."""
        if self.sittings.questions:
            self.queue.add(self._ask_about_playing)
        elif not self.status.message:
            self.status.attempt(lambda: self.status.say(self.context.take_arrivals()))

    def _check_for_changes(self) -> None:
        # Wait while a key is being handled. Keep the library while a dialog is open, since it holds its films.
        if self.queue.idle.is_set() and self.context.is_open:
            self.status.attempt(self._check_profiles)
            if not self.dialogs.current:
                self.status.attempt(self._check_library)
            self._draw()

    def _check_library(self) -> None:
        catalogue_changed = self.context.refresh_library()
        if self.controls is None and self.context.is_open:
            self.controls = Controls(self.context, self.background.jobs, themes.descriptions(self))
        elif self.controls and catalogue_changed:
            self.controls.navigation.forget_catalogue()

    def _check_profiles(self) -> None:
        try:
            self.context.refresh_profiles()
        except ProfileGoneError as error:
            # Switching to another profile would send the next key to somebody else's diary.
            unsaved = self.dialogs.current.unsaved_text() if self.dialogs.current else ""
            self.exit(f"{error}\nWhat you were writing:\n\n{unsaved}" if unsaved else str(error))
            raise

    def _save_draft(self) -> None:
        if self.dialogs.current:
            with suppress(MatineeError):
                self.dialogs.current.save_draft()

    def _has_quit(self) -> bool:
        return self._is_closed or self.return_code is not None

    def _draw(self) -> None:
        if not self._has_quit():
            self.presenter.draw(self.controls)
