"""The app: it starts, takes keys in order, follows other programs, shows the page, and ends."""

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
from tui.dialogs.dialog import Closed, Dialog
from tui.dialogs.host import DialogHost
from tui.model.actions import SCREEN_KEYS, SCREENS, with_hint
from tui.model.requests import Destination, Go, Request, ShowMessage
from tui.model.status import Status
from tui.model.styled_text import BLANK, secondary
from tui.model.view import NO_ROWS, View
from tui.request_handler import RequestHandler
from tui.runtime import themes
from tui.runtime.key_queue import KeyQueue, Typed, as_typed, key_name, type_into
from tui.widgets.detail_pane import DetailPane
from tui.widgets.row_list import RowList
from tui.widgets.text_bar import TextBar
from tui.widgets.window import Window

_TICK_SECONDS = 1
_ALWAYS_QUIT = ("ctrl+c", "ctrl+q")
_WORK_WHILE_TYPING = ("ctrl+g", "ctrl+l", "ctrl+p", "ctrl+y", *SCREEN_KEYS)
_LEAVE_SEARCH_BOX = ("enter", "down", "tab")
_TYPING_HINTS = (with_hint("open", "to the results"), with_hint("back", "back"))


class MatineeApp(App[str], inherit_bindings=False):
    """Its result is the message to end with, if it could not go on."""

    TITLE = "Matinee"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, context: AppContext, typed_ahead: Sequence[events.Key] = ()) -> None:
        super().__init__()
        self._typed_ahead = typed_ahead
        themes.install(self, context.home.setting("theme"))
        self.context, self.window, self.status = context, Window(), Status()
        self.queue = KeyQueue(self._show, self._work_ahead, is_over=lambda: self.return_code is not None)
        self.dialogs = DialogHost(self.window)
        self.background = Background(self, context, self.status, self._look_around)
        self._requests = RequestHandler(
            self,
            home=context.home,
            window=self.window,
            dialogs=self.dialogs,
            status=self.status,
            background=self.background,
        )
        self.controls: Controls | None = None  # until there is a library
        self._has_had_a_key = self._has_paused = self._is_put_away = False

    def get_default_screen(self) -> Window:
        return self.window

    async def on_mount(self) -> None:
        self.status.attempt(self._follow_library)
        self.background.prepare_if_needed()
        self._show()
        self.queue.add(self._wait_for_library)
        for key in self._typed_ahead:
            await self.on_event(key)
        self.call_after_refresh(self._start)

    def _start(self) -> None:
        gc.freeze()  # what the launch loaded is never garbage, so the collector can skip it
        self.run_worker(self.queue.run())
        self.set_interval(_TICK_SECONDS, self._tick)
        with suppress(AttributeError, NotImplementedError, RuntimeError):  # Windows has neither signal
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._hang_up)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    async def _wait_for_library(self) -> None:
        while not self.context.is_open and self.background.jobs.library.job:
            await asyncio.sleep(0.03)
            self.status.attempt(self._follow_library)
            self._show()
        self.status.attempt(self._follow_library)
        if not self.context.is_open:
            self.exit(self.status.message.text if self.status.message else "No library could be opened.")
        elif not self._has_had_a_key:
            # Keys that were typed ahead were not meant for a question.
            await self._act(self._greeting)

    def _greeting(self) -> Request:
        if self.context.should_offer_todays_films:
            from tui.flows.downloads import first_question

            return first_question(self.context)
        offer = self.context.pending_offer
        return ShowMessage(f"{offer} Press Ctrl+G.") if offer and not self.status.message else None

    def on_unmount(self) -> None:
        self._put_away()

    def _hang_up(self) -> None:
        """The terminal has gone, so there is no screen to put back."""
        self._put_away()
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGHUP)

    def _put_away(self) -> None:
        if not self._is_put_away:
            self._is_put_away = True
            self._save_draft()
            self.context.close()

    # Keys and clicks

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Typed) or event.is_forwarded:
            await super().on_event(event)
            return
        self.app_focus = self._has_had_a_key = True
        # Quitting need not wait for long work, but it does wait for keys that were typed before it.
        is_busy, key = self._requests.is_busy or self.controls is None, key_name(event)
        if is_busy and (key in _ALWAYS_QUIT or (key == "q" and not self.queue)):
            self.exit()
        for each in as_typed(event):
            self.queue.add(partial(self._take, each))

    @on(Dialog.Pressed)
    def _dialog_pressed(self, message: Dialog.Pressed) -> None:
        self.queue.add(partial(self._take, events.Key(message.key, None)))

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
            reach = self.window.rows.cursor_reach
            if self.controls and reach and self.window.has_list:
                page = self.controls.navigation.page
                if by := min(max(page.cursor.at, reach.start), reach.stop - 1) - page.cursor.at:
                    page.move(by)

        self.queue.add(keep_cursor_in_view)

    @on(DetailPane.MoreKnown)
    def _more_known(self) -> None:
        self._look_around()

    def on_text_selected(self) -> None:
        if self.window.get_selected_text():
            self.status.say("Ctrl+C copies what is selected.")
            self._show_if_idle()

    def _click(self, act: Callable[[Controls], Request]) -> None:
        async def step() -> None:
            if self.controls and not self.dialogs.current:
                self.status.clear()
                self.controls.navigation.stop_typing()
                await self._act(partial(act, self.controls))

        self.queue.add(step)

    async def _take(self, event: Typed) -> None:
        key, controls = key_name(event), self.controls
        self.status.clear()
        assert controls is not None
        if key == "ctrl+c" and (selected := self.window.get_selected_text()):
            self.copy_to_clipboard(selected)
            self.window.clear_selection()
            self.status.say("Copied.")
        elif key in _ALWAYS_QUIT:
            self.exit()
        elif self.dialogs.current:
            await self._take_in_dialog(event)
        elif controls.navigation.is_typing and key not in _WORK_WHILE_TYPING:
            await self._take_in_search(controls, event)
        else:
            await self._act(partial(controls.press, key))

    async def _take_in_dialog(self, event: Typed) -> None:
        dialog = self.dialogs.current
        assert dialog is not None
        if (handler := dialog.keys().get(key_name(event))) is None:
            if field := dialog.field():
                await type_into(field, event)
                self.status.attempt(dialog.typed)
            return
        self.status.attempt(self._follow_profiles)
        try:
            outcome = handler()
        except MatineeError as error:
            dialog.complain(error)
            return
        if isinstance(outcome, Closed):
            self.dialogs.close()
            await self._act(lambda: outcome.reply)

    async def _take_in_search(self, controls: Controls, event: Typed) -> None:
        navigation, key = controls.navigation, key_name(event)

        def cancel() -> Request:
            reply = navigation.page.cancel_typed()
            navigation.stop_typing()
            return reply

        def accept() -> Request:
            navigation.page.accept_typed()
            navigation.stop_typing()
            navigation.page.refresh()
            return controls.press(key) if key == "down" else None

        if key == "escape":
            await self._act(cancel)
        elif key in _LEAVE_SEARCH_BOX:
            await self._act(accept)
        else:
            self.window.show_box(navigation.page.box())
            await type_into(self.window.search, event)
            navigation.page.type(self.window.search.value)

    async def _act(self, work: Callable[[], Request]) -> None:
        """Do what a key or a click means, on a page that shows the diary as it is."""
        assert self.controls is not None
        try:
            self._follow_profiles()
            self._refresh_page()
            await self._requests.carry_out(work(), self.controls)
            self._refresh_page()
        except MatineeError as error:
            self.status.complain(str(error))

    # Following other programs

    def _tick(self) -> None:
        self._look_around()
        if self.queue.idle.is_set():
            self._save_draft()
            self.context.on_idle()
            if self.context.is_open:
                self.background.resume_facts()
                self.background.keep_in_step()

    def _look_around(self) -> None:
        # A key may be half way through, and a dialog holds films of the present library.
        if self.queue.idle.is_set() and self.context.is_open:
            self.status.attempt(self._follow_profiles)
            if not self.dialogs.current:
                self.status.attempt(self._follow_library)
            self._show()

    def _follow_library(self) -> None:
        catalogue_changed = self.context.refresh_library()
        if self.controls is None and self.context.is_open:
            self.controls = Controls(self.context, self.background.jobs, themes.described(self))
        elif self.controls and catalogue_changed:
            self.controls.navigation.forget_catalogue()

    def _follow_profiles(self) -> None:
        try:
            self.context.refresh_profiles()
        except ProfileGoneError as error:
            # Going on in another profile would send the next key to somebody else's diary.
            unsaved = self.dialogs.current.unsaved_text() if self.dialogs.current else ""
            self.exit(f"{error}\nWhat you were writing:\n\n{unsaved}" if unsaved else str(error))
            raise

    def _save_draft(self) -> None:
        if self.dialogs.current:
            with suppress(MatineeError):
                self.dialogs.current.save_draft()

    # Showing

    def _refresh_page(self) -> None:
        if self.controls:
            navigation = self.controls.navigation
            navigation.page.viewport = self.window.viewport(hurried=navigation.is_typing or not self._has_paused)
            navigation.page.refresh()

    def _show_if_idle(self) -> None:
        if self.queue.idle.is_set():
            self._show()

    def _show(self) -> None:
        if self._is_put_away or self.return_code is not None:
            return
        tab, view = self.controls.navigation.tab if self.controls else SCREENS[0], self._view()
        self.status.add_warnings(self.context.take_warnings())
        jobs = self.background.jobs
        self.window.show(tab, view, jobs.badge)
        if self.status.message:
            self.window.show_status([self.status.message])
        else:
            self.window.show_status([secondary(jobs.status)] if jobs.status and not view.box else view.note)
        if not self.dialogs.current:
            self.window.focus_box(self.controls is not None and self.controls.navigation.is_typing)

    def _view(self) -> View:
        if self.controls is None:
            return self._only("Getting the films ready, for the first time only.")
        try:
            self._refresh_page()
            view = self.controls.navigation.page.view()
        except MatineeError as error:
            return self._only(str(error))
        return view._replace(hints=_TYPING_HINTS) if self.controls.navigation.is_typing else view

    def _only(self, message: str) -> View:
        return View(self.context.profile_name, BLANK, listing=NO_ROWS._replace(when_empty=message))

    async def _work_ahead(self) -> bool:
        self._has_paused = True
        if self.controls and not self.controls.navigation.is_typing:
            with suppress(MatineeError):
                if self.controls.navigation.page.work_ahead():
                    self._show()
                    return True
                if self.controls.navigation.warm_up() or await self.dialogs.warm_up():
                    return True
            self.window.warm_up()
        return False
