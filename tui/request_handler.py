"""Carrying out what pages, flows and dialogs request."""

import asyncio
from typing import Any

from textual.app import App

from engine.errors import MatineeError
from engine.home import Home
from tui.background import Background
from tui.controls import Controls
from tui.dialogs.host import DialogHost
from tui.model.requests import (
    Go,
    OpenUrl,
    Play,
    Quit,
    RefreshSource,
    Request,
    RunInThread,
    RunJob,
    ScrollPane,
    SetTheme,
    ShowMessage,
    StopJob,
)
from tui.model.status import Status
from tui.model.styled_text import plain
from tui.playing import Sittings
from tui.runtime.threads import in_the_background
from tui.widgets.window import Window

_SLOW_SECONDS = 1


class RequestHandler:
    def __init__(
        self,
        app: App[Any],
        *,
        home: Home,
        window: Window,
        dialogs: DialogHost,
        status: Status,
        background: Background,
        sittings: Sittings,
    ) -> None:
        self._app, self._home, self._window = app, home, window
        self._dialogs, self._status, self._background = dialogs, status, background
        self._sittings = sittings
        # True while work runs in a thread. Quitting does not wait for it.
        self.is_busy = False
        self._slow_work: asyncio.Task[Any] | None = None

    def stop_slow_work(self) -> bool:
        """Returns False if there is none that can be stopped."""
        return bool(self._slow_work and self._slow_work.cancel())

    async def carry_out(self, request: Request, controls: Controls) -> None:
        match request:
            case None:
                pass
            case ShowMessage():
                self._status.say(request.text)
            case Go():
                controls.navigation.go(request.route)
                self._status.say(request.message)
            case RunInThread():
                await self.carry_out(await self._run_in_thread(request), controls)
            case OpenUrl():
                self._app.open_url(request.address)
                self._status.say(request.address)
            case Play():
                self._sittings.play(request)
            case SetTheme():
                self._app.theme = request.name
                self._home.remember("theme", request.name)
            case RunJob():
                self._background.start(request.job)
                await self.carry_out(request.then(), controls)
            case StopJob(facts=True):
                self._background.stop_facts()
            case StopJob():
                self._background.stop_download()
            case RefreshSource():
                self._background.sources.start(request.source)
                self._status.say(request.message or f"Reading “{request.source.name}” in the background.")
            case ScrollPane():
                self._window.pane.scroll_by(request.lines)
            case Quit():
                self._app.exit()
            case _:
                controls.navigation.stop_typing()
                await self._dialogs.open(request)

    async def _run_in_thread(self, request: RunInThread) -> Request:
        loop = asyncio.get_running_loop()

        def show(text: str) -> None:
            if self.is_busy:
                self._window.show_status([plain(f"{text}. Esc stops." if self._slow_work else text)])

        def progress(step: str, done: float) -> None:
            if not self._app.is_running:
                raise MatineeError("Stopped.")
            loop.call_soon_threadsafe(show, f"{done:.0%} {step}")

        self.is_busy = True
        show(request.label)
        try:
            if not request.can_stop:
                result = await asyncio.to_thread(request.work, progress)
            else:
                work = asyncio.create_task(in_the_background(lambda still_wanted: request.work(progress)))
                # An Esc that was typed ahead of quick work is meant for what follows it.
                await asyncio.wait([work], timeout=_SLOW_SECONDS)
                if not work.done():
                    self._slow_work = work
                    show(request.label)
                    await asyncio.wait([work])
                if work.cancelled():
                    return ShowMessage("Stopped.")
                result = work.result()
        finally:
            self.is_busy, self._slow_work = False, None
        return request.then(result)
