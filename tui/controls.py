"""Finds the method for a key's action: on the page, on one of its parts, or here for keys that work everywhere."""

from collections.abc import Mapping
from functools import partial

from engine.errors import MatineeError
from engine.session.app_context import AppContext, LatestUndo
from tui.model.actions import ACTIONS, FILM_ACTIONS, GROUPS, SCREEN_KEYS, Action
from tui.model.jobs import Jobs
from tui.model.requests import (
    Choose,
    Destination,
    Go,
    ListsOverview,
    Option,
    Quit,
    Request,
    SetTheme,
    ShowMessage,
    ShowText,
    SourcesOverview,
    confirm,
)
from tui.model.styled_text import dotted, plain
from tui.navigation import Navigation
from tui.pages.parts.page import Handler
lazy from tui.flows.exporting import start_export
lazy from tui.flows.following import follow_menu
lazy from tui.flows.help import key_help
lazy from tui.flows.importing import start_import
lazy from tui.flows.profiles import profile_menu
lazy from tui.flows.setup import SetupFlow
lazy from tui.flows.syncing import sync_menu


class Controls:
    """`themes` maps each theme's name to a short description, with the default theme first."""

    def __init__(self, context: AppContext, jobs: Jobs, themes: Mapping[str, str]) -> None:
        self._context, self._jobs, self._themes = context, jobs, themes
        self._navigation = Navigation(context.session, context.movie_night)

    @property
    def navigation(self) -> Navigation:
        """Switching profile starts again with new pages."""
        if self._navigation.session is not self._context.session:
            self._navigation = Navigation(self._context.session, self._context.movie_night)
        return self._navigation

    def press(self, key: str) -> Request:
        for action in ACTIONS.values():
            if key in action.keys and self._handler(action.name):
                return self.perform(action.name, key if action.by_key else None)
        if any(key in ACTIONS[name].keys for name in FILM_ACTIONS):
            return ShowMessage(self.navigation.page.text().no_film_keys)
        return None

    def perform(self, action: str, key: str | None = None) -> Request:
        handler = self._handler(action)
        if handler is None:
            return None
        return handler() if key is None else handler(key)

    def do_quit(self) -> Request:
        return Quit()

    def do_screen(self, key: str) -> None:
        self.navigation.choose_tab(SCREEN_KEYS[key])

    def do_next_screen(self) -> None:
        self.navigation.switch_tab(1)

    def do_previous_screen(self) -> None:
        self.navigation.switch_tab(-1)

    def do_tags(self) -> Request:
        """On a page that has no tag menu, open Diary's."""
        self.navigation.show("Diary")
        self.navigation.go(Destination.VIEWINGS)
        handler = self.navigation.page.handler("tags")
        return handler() if handler else ShowMessage("There are no tags yet. Press @ on a viewing to tag it.")

    def do_find(self) -> Request:
        return Go(Destination.SEARCH)

    def do_lists(self) -> Request:
        return Go(ListsOverview())

    def do_sources(self) -> Request:
        return Go(SourcesOverview(self._context, self._jobs))

    def do_undo(self) -> Request:
        if (latest := self._context.next_undo(redo=False)) is None:
            raise MatineeError("There is nothing to undo.")
        if latest.action.undoes_bulk_change:
            why = "U brings it all back."
        elif latest.action.undoes_earlier_work:
            why = "That change was made before this launch, or in another window."
        else:
            return self._reverse(latest)
        return confirm(f"Undo “{latest.action.label}”?", why, "Undo it", partial(self._reverse, latest))

    def do_redo(self) -> Request:
        if (latest := self._context.next_undo(redo=True)) is None:
            raise MatineeError("There is nothing to redo.")
        return self._reverse(latest)

    def do_help(self) -> Request:
        groups = {title: self._offered(group) for title, group in GROUPS.items()}
        return key_help(
            {title: group for title, group in groups.items() if group}, self._context.session.library.credits
        )

    def do_palette(self) -> Request:
        options = []
        for action in self._offered(tuple(ACTIONS.values())):
            if action.by_key:
                for key in action.keys:
                    text = f"Go to {SCREEN_KEYS[key]}" if key in SCREEN_KEYS else f"{action.help}: {key}"
                    options.append(Option(text, partial(self.perform, action.name, key), key.title()))
            elif action.name != "palette":
                options.append(Option(action.help, partial(self.perform, action.name), action.shown_keys))
        for each in self._context.session.browsing.lists:
            options.append(Option(f"List: {each.name}", partial(Go, ListsOverview(each.id, opened=True))))
        return Choose("Commands", options, placeholder="Type to filter")

    def do_theme(self) -> Request:
        in_use = self._context.home.setting("theme") or next(iter(self._themes))
        options = [
            Option(name, partial(SetTheme, name), dotted("in use" if name == in_use else "", about))
            for name, about in self._themes.items()
        ]
        return Choose("Theme", options, placeholder="Type light, dark or terminal to filter")

    def do_profiles(self) -> Request:
        return profile_menu(self._context)

    def do_import(self) -> Request:
        return start_import(self._context)

    def do_export(self) -> Request:
        return start_export(self._context.session)

    def do_sync(self) -> Request:
        return sync_menu(self._context)

    def do_follow(self) -> Request:
        return follow_menu(self._context)

    def do_get_data(self) -> Request:
        return SetupFlow(self._context, self._jobs).menu()

    def _reverse(self, latest: LatestUndo) -> Request:
        (film, names, failures), page = self._context.apply_undo(latest), self.navigation.page
        page.refresh(hold=film is not None)
        if film:
            page.point_at(film)
        verb = "Redid" if latest.action.redo else "Undid"
        whose = "" if names == [self._context.session.name] else f" for {', '.join(names)}"
        message = f"{verb}{whose}: {latest.action.label}"
        if failures:
            return ShowText("Some diaries were not changed", [[plain(line)] for line in (message, *failures)])
        return ShowMessage(message)

    def _offered(self, actions: tuple[Action, ...]) -> list[Action]:
        return [action for action in actions if self._handler(action.name)]

    def _handler(self, action: str) -> Handler | None:
        return self.navigation.page.handler(action) or getattr(self, f"do_{action}", None)
