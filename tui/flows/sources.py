"""Adding, renaming and removing sources in the app."""

from collections.abc import Callable
from functools import partial

from engine.session.app_context import AppContext
from engine.sources.adapter import Adapter
from engine.sources.kinds import KINDS
from engine.sources.store import Source
from tui.flows.file_picker import pick_folder
from tui.model.requests import AskText, Choose, Option, RefreshSource, Request, ShowMessage, confirm


def choose_kind(context: AppContext) -> Request:
    options = [
        Option(kind.label, partial(_FIRST_STEPS[kind.name], context), key=str(number))
        for number, kind in enumerate(KINDS.values(), 1)
        if kind.name in _FIRST_STEPS
    ]
    return Choose("Add a source", options, about="Where can you watch films?")


def name_and_add(context: AppContext, kind: str, adapter: Adapter) -> Request:
    """The last step of adding any kind of source."""
    sources = context.sources

    def add(name: str) -> Request:
        source = sources.add(kind, adapter, name)
        context.refresh_profiles()
        return RefreshSource(source)

    about = "The name marks its films in lists, and on:NAME finds them."
    return AskText("What do you call it?", add, sources.free_name(adapter), about)


def rename(context: AppContext, source: Source) -> Request:
    def save(name: str) -> Request:
        renamed = context.sources.rename(source, name)
        context.refresh_profiles()
        return ShowMessage(f"“{source.name}” is now called “{renamed.name}”.")

    return AskText(f"Rename “{source.name}”", save, source.name)


def confirm_removal(context: AppContext, source: Source) -> Request:
    def remove() -> Request:
        context.sources.remove(source)
        context.refresh_profiles()
        return ShowMessage(f"Removed “{source.name}”. Your diary has not changed.")

    about = "Matinee forgets its list and your corrections to it. Your diary and your files do not change."
    return confirm(f"Remove “{source.name}”?", about, "Remove it", remove, default_no=True)


def _pick_folder(context: AppContext) -> Request:
    from engine.sources.folder.adapter import Folder

    return pick_folder("Which folder holds your films?", lambda path: name_and_add(context, "folder", Folder.at(path)))


# The first question for each kind. Any further steps, such as signing in, end with `name_and_add`.
_FIRST_STEPS: dict[str, Callable[[AppContext], Request]] = {
    "folder": _pick_folder,
}
