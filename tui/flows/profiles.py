"""Switching, adding, renaming and deleting profiles in the app."""

from functools import partial

from engine.session.app_context import Desk
from tui.model.requests import Ask, Choose, Option, Reply, Say, confirm


def profile_menu(desk: Desk) -> Reply:
    current, names = desk.profile_name, desk.profile_names()

    def using() -> Reply:
        return Say(f"Now using the profile “{desk.profile_name}”")

    def use(name: str) -> Reply:
        desk.use_profile(name)
        return using()

    def add(name: str) -> Reply:
        desk.add_profile(name)
        return using()

    def rename(name: str) -> Reply:
        desk.rename_profile(name)
        return using()

    def delete() -> Reply:
        desk.delete_profile()
        return Say(f"Deleted “{current}”. `matinee profile restore NAME` brings it back.")

    def new(typed: str) -> list[Option]:
        is_new = typed and typed.casefold() not in map(str.casefold, names)
        return [Option(f"New profile “{typed}”", partial(add, typed))] if is_new else []

    deleting = confirm(f"Delete the profile “{current}”?", "A backup of it is kept.", "Delete it", delete)
    options = [
        *(Option(name, partial(use, name), "in use" if name == current else "") for name in names),
        Option("Rename this profile…", lambda: Ask(f"New name for “{current}”", rename, current)),
        Option("Erase deleted notes for good…", partial(_offer_erasing, desk)),
        Option("Delete this profile…", lambda: deleting),
    ]
    return Choose("Profiles", options, more=new, placeholder="Choose one, or type a new name")


def _offer_erasing(desk: Desk) -> Reply:
    from engine.session.erasing import Erasure

    erasure = Erasure(desk.home, desk.profile_name)

    def erase() -> Reply:
        _, not_reached = erasure.carry_out()
        desk.follow_profiles()
        return Say(" ".join([f"Erased {erasure.what}.", *not_reached]))

    about = "Its undo history and its old backups go with them, and one new backup is made. It cannot be undone."
    question = f"Erase the deleted notes of “{erasure.name}” for good?"
    return confirm(question, "\n".join([about, *erasure.also_removed()]), "Erase", erase, wary=True)
