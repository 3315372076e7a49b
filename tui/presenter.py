"""Drawing the current page in the window, and preparing other pages between keys."""

from contextlib import suppress

from engine.errors import MatineeError
from engine.session.app_context import AppContext
from tui.controls import Controls
from tui.dialogs.host import DialogHost
from tui.model.actions import SCREENS, with_hint
from tui.model.jobs import Jobs
from tui.model.status import Status
from tui.model.styled_text import BLANK, secondary
from tui.model.view import NO_ROWS, View
from tui.widgets.window import Window

_TYPING_HINTS = (with_hint("open", "to the results"), with_hint("back", "back"))


class Presenter:
    """Where `controls` is None, no library is open yet, so there is no page."""

    def __init__(self, context: AppContext, window: Window, dialogs: DialogHost, status: Status, jobs: Jobs) -> None:
        self._context, self._window, self._dialogs = context, window, dialogs
        self._status, self._jobs = status, jobs
        # Until the first pause between keys, pages skip slow details so that the launch is quick.
        self.has_paused = False

    def refresh_page(self, controls: Controls) -> None:
        """Bring the page up to date with the diary and the window's size, without drawing it."""
        navigation = controls.navigation
        navigation.page.viewport = self._window.viewport(skip_slow_details=navigation.is_typing or not self.has_paused)
        navigation.page.refresh()

    def draw(self, controls: Controls | None) -> None:
        tab, view = controls.navigation.tab if controls else SCREENS[0], self._view(controls)
        self._status.add_warnings(self._context.take_warnings())
        self._window.show(tab, view, self._jobs.badge)
        if self._status.message:
            self._window.show_status([self._status.message])
        elif self._jobs.status and not view.box:
            self._window.show_status([secondary(self._jobs.status)])
        else:
            self._window.show_status(view.note)
        if not self._dialogs.current:
            self._window.focus_box(controls is not None and controls.navigation.is_typing)

    async def work_ahead(self, controls: Controls | None) -> bool:
        """Do one small piece of work that a later key may need. Returns False when there is none left."""
        self.has_paused = True
        if controls and not controls.navigation.is_typing:
            with suppress(MatineeError):
                # Drawing may have scrolled the list.
                self.refresh_page(controls)
                if controls.navigation.page.work_ahead():
                    self.draw(controls)
                    return True
                if controls.navigation.warm_up() or await self._dialogs.warm_up():
                    return True
            self._window.warm_up()
        return False

    def _view(self, controls: Controls | None) -> View:
        if controls is None:
            return self._message_view("Getting the films ready. This only happens the first time.")
        try:
            self.refresh_page(controls)
            view = controls.navigation.page.view()
        except MatineeError as error:
            return self._message_view(str(error))
        return view._replace(hints=_TYPING_HINTS) if controls.navigation.is_typing else view

    def _message_view(self, message: str) -> View:
        return View(self._context.profile_name, BLANK, listing=NO_ROWS._replace(when_empty=message))
