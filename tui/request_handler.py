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
    Quit,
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
from tui.widgets.window import Window


class RequestHandler:
    def __init__(
        self, app: App[Any], *, home: Home, window: Window, dialogs: DialogHost, status: Status, background: Background
    ) -> None:
        self._app, self._home, self._window = app, home, window
        self._dialogs, self._status, self._background = dialogs, status, background
        # Whether work is going on in a thread, which quitting need not wait for.
        self.is_busy = False

    async def carry_out(self, reply: Request, controls: Controls) -> None:
        match reply:
            case None:
                pass
            case ShowMessage():
                self._status.say(reply.text)
            case Go():
                controls.navigation.go(reply.route)
                self._status.say(reply.message)
            case RunInThread():
                await self.carry_out(await self._behind(reply), controls)
            case OpenUrl():
                self._app.open_url(reply.address)
                self._status.say(reply.address)
            case SetTheme():
                self._app.theme = reply.name
                self._home.remember("theme", reply.name)
            case RunJob():
                self._background.start(reply.job)
                self._status.say(reply.message)
            case StopJob():
                self._background.stop_download()
            case ScrollPane():
                self._window.pane.scroll_by(reply.lines)
            case Quit():
                self._app.exit()
            case _:
                controls.navigation.stop_typing()
                await self._dialogs.open(reply)

    async def _behind(self, request: RunInThread) -> Request:
        loop = asyncio.get_running_loop()

        def show(text: str) -> None:
            if self.is_busy:
                self._window.show_status([plain(text)])

        def progress(step: str, done: float) -> None:
            if not self._app.is_running:
                raise MatineeError("Stopped.")
            loop.call_soon_threadsafe(show, f"{done:.0%} {step}")

        self.is_busy = True
        show(request.label)
        try:
            result = await asyncio.to_thread(request.work, progress)
        finally:
            self.is_busy = False
        return request.then(result)
