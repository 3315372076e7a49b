"""Switching, adding, renaming and deleting profiles in the app."""

from functools import partial

from engine.session.app_context import AppContext
from tui.model.requests import AskText, Choose, Option, Request, ShowMessage, confirm
lazy from engine.session.erasing import Erasure


def profile_menu(context: AppContext) -> Request:
    current, names = context.profile_name, context.profile_names()

    def using() -> Request:
        return ShowMessage(f"Now using the profile “{context.profile_name}”")

    def use(name: str) -> Request:
        context.use_profile(name)
        return using()

    def add(name: str) -> Request:
        context.add_profile(name)
        return using()

    def rename(name: str) -> Request:
        context.rename_profile(name)
        return using()

    def delete() -> Request:
        context.delete_profile()
        return ShowMessage(f"Deleted “{current}”. `matinee profile restore NAME` brings it back.")

    def new(typed: str) -> list[Option]:
        is_new = typed and typed.casefold() not in map(str.casefold, names)
        return [Option(f"New profile “{typed}”", partial(add, typed))] if is_new else []

    deleting = confirm(f"Delete the profile “{current}”?", "A backup of it is kept.", "Delete it", delete)
    options = [
        *(Option(name, partial(use, name), "in use" if name == current else "") for name in names),
        Option("Rename this profile…", lambda: AskText(f"New name for “{current}”", rename, current)),
        Option("Erase deleted notes for good…", partial(_offer_erasing, context)),
        Option("Delete this profile…", lambda: deleting),
    ]
    return Choose("Profiles", options, more=new, placeholder="Choose one, or type a new name")


def _offer_erasing(context: AppContext) -> Request:
    erasure = Erasure(context.home, context.profile_name)

    def erase() -> Request:
        _, not_reached = erasure.carry_out()
        context.refresh_profiles()
        return ShowMessage(" ".join([f"Erased {erasure.description}.", *not_reached]))

    about = "Its undo history and old backups are erased too, and one new backup is made. It cannot be undone."
    question = f"Erase the deleted notes of “{erasure.name}” for good?"
    return confirm(question, "\n".join([about, *erasure.also_removed()]), "Erase", erase, default_no=True)
