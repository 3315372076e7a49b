"""The dialogs for tags, and for changing many rows at once."""

from collections.abc import Callable
from functools import partial

from engine.diary.bulk_plan import BulkPlan, Selection
from engine.diary.tags import Tag
from engine.errors import MatineeError
from engine.session.session import Session
from engine.text import counted
from tui.model.requests import Choose, Option, Request, ShowMessage, confirm

_MOST_SHOWN = 8
type Propose = Callable[[BulkPlan], Request]


def confirm_plan(plan: BulkPlan, done: Callable[[str], Request]) -> Request:
    if not plan.count:
        return ShowMessage(plan.carry_out())
    about = "\n".join([*plan.preview(_MOST_SHOWN), "", f"{plan.explanation} u undoes it all.".strip()])
    return confirm(f"{plan.summary}?", about, "Yes", lambda: done(plan.carry_out()))


def choose_tag(session: Session, title: str, chosen: Callable[[str], Request], but: str = "") -> Choose:
    """Choose an existing tag, or type a new one."""

    def new(typed: str) -> list[Option]:
        known = session.tags.find(typed)
        is_new = typed and (known is None or (known.name == but and typed != but))
        return [Option(f"New tag “{typed}”", partial(chosen, typed))] if is_new else []

    options = [_option(tag, chosen) for tag in session.tags.all() if tag.name != but]
    keys = "Enter choose · Tab complete · Esc cancel"
    return Choose(title, options, more=new, placeholder="Choose one, or type a new name", keys=keys)


def choose_list(session: Session, title: str, chosen: Callable[[str], Request]) -> Choose:
    def new(typed: str) -> list[Option]:
        is_new = typed and not session.edits.find_list(typed)
        return [Option(f"New list “{typed}”", partial(chosen, typed))] if is_new else []

    lists = [Option(each.name, partial(chosen, each.name), f"{len(each.items):,}") for each in session.browsing.lists]
    return Choose(title, lists, more=new, placeholder="Choose one, or type a new name")


def choose_tag_to_remove(session: Session, selection: Selection, propose: Propose) -> Choose:
    if not (tags := session.tags.all(selection)):
        raise MatineeError("None of these has a tag.")
    options = [_option(tag, lambda name: propose(session.tags.remove(name, selection))) for tag in tags]
    return Choose("Remove which tag?", options, placeholder="Type to filter")


def tag_menu(session: Session, propose: Propose, show: Callable[[str], Request]) -> Choose:
    """Choose a tag, and then what to do with it."""
    tagging = session.tags

    def rename(name: str) -> Request:
        title = f"Rename #{name}, or merge it into another"
        return choose_tag(session, title, lambda new: propose(tagging.rename(name, new)), but=name)

    def actions(name: str) -> Request:
        options = [
            Option("Show everything with this tag", partial(show, name), key="f"),
            Option("Rename it, or merge it into another", partial(rename, name), key="r"),
            Option("Remove it from every viewing", lambda: propose(tagging.remove(name)), key="d"),
        ]
        return Choose(f"#{name}", options)

    if not (tags := tagging.all()):
        raise MatineeError("There are no tags yet. Press @ on a viewing to tag it.")
    return Choose(counted(len(tags), "tag"), [_option(tag, actions) for tag in tags], placeholder="Type to filter")


def _option(tag: Tag, chosen: Callable[[str], Request]) -> Option:
    return Option(tag.name, partial(chosen, tag.name), counted(tag.viewings, "viewing"), completion=tag.name)
