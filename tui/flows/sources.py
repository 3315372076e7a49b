"""Adding, renaming and removing sources in the app."""

from functools import partial

from engine.session.app_context import AppContext
from engine.sources.adapter import Adapter
from engine.sources.kinds import KINDS, Kind
from engine.sources.remote.sign_in import SignedIn
from engine.sources.store import Source
from tui.flows import signing_in
from tui.flows.file_picker import pick_folder
from tui.model.requests import AskText, Choose, Option, RefreshSource, Request, ShowMessage, confirm
lazy from engine.sources.folder.adapter import Folder


def choose_kind(context: AppContext) -> Request:
    options = [
        Option(kind.label, partial(_first_step, context, kind), key=str(number))
        for number, kind in enumerate(KINDS.values(), 1)
    ]
    return Choose("Add a source", options, about="Where can you watch films?")


def name_and_add(context: AppContext, kind: str, adapter: Adapter, token: str = "") -> Request:
    """The last step of adding any kind of source."""
    sources = context.sources

    def add(name: str) -> Request:
        source = sources.add(kind, adapter, name, token)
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
    return pick_folder("Which folder holds your films?", lambda path: name_and_add(context, "folder", Folder.at(path)))


def _first_step(context: AppContext, kind: Kind) -> Request:
    def add(signed_in: SignedIn) -> Request:
        return name_and_add(context, kind.name, signed_in.adapter, signed_in.token)

    if kind.name == "folder":
        return _pick_folder(context)
    if kind.name == "streaming":
        return signing_in.ask_for_service(context, add)
    return signing_in.ask_for_server(context, kind, add)
