"""Deleting a film clears several entries. If another machine edited any of them meanwhile, all of them come back.

The deletion is an entry of its own, which lists every version id that it saw. The machine with the edit still has what
was deleted, so it is the one that brings the film back.
"""

from engine.profiles.replica.versions import (
    Document,
    DocumentEntry,
    Values,
    changed_at,
    edited,
    is_erased,
    merged,
    repeatable_version_id,
    resolved,
)
from engine.profiles.store.schema import FILM, VIEWING
from engine.profiles.store.stable_ids import digest

DELETION = "d"
_CLEARED = ("stars", "liked", "seen")


def deletion_entry(before: Document, here: dict[str, Values]) -> Document:
    """A deletion entry, if `here` shows that the film was deleted. Clearing only a rating or a like does not count."""
    if FILM not in before or any(name[0] == VIEWING for name in here) or here.get(FILM, {}).keys() & _CLEARED:
        return {}
    had_viewings = any(name[0] == VIEWING and entry.versions for name, entry in before.items())
    if not had_viewings and len((resolved(before[FILM]) or {}).keys() & _CLEARED) < 2:
        return {}
    seen = {
        version_id
        for version in before[FILM].versions.values()
        for version_ids in version.edits.values()
        for version_id in version_ids
    }
    for name, entry in before.items():
        if name[0] in (FILM, VIEWING):
            seen.update(entry.replaced, entry.versions)
    return {DELETION + digest(sorted(seen)): DocumentEntry(sorted(seen), {})}


def restored_if_edited(ours: Document, document: Document) -> Document:
    """`document` is `ours` after a merge. If that merge deleted a film that was edited here, restore the film."""
    deletions = sorted(name for name in document.keys() - ours.keys() if name[0] == DELETION)
    seen = {version_id for name in deletions for version_id in document[name].replaced}
    if not deletions or FILM not in ours:
        return document
    version_ids = {field: _edit_ids(ours[FILM], field) for field in _CLEARED}
    viewings = {
        name: entry
        for name, entry in ours.items()
        if name[0] == VIEWING and entry.versions and not is_erased(document[name])
    }
    if set().union(*version_ids.values(), *(entry.versions for entry in viewings.values())) <= seen:
        return document

    def renewed(entry: DocumentEntry) -> DocumentEntry:
        # Several machines may do this. They all make the same id, so a late one cannot undo a later deletion.
        return edited(
            entry, resolved(entry), repeatable_version_id(changed_at(entry), deletions, sorted(entry.versions))
        )

    back = {
        name: renewed(entry)
        for name, entry in viewings.items()
        if entry.versions.keys() <= seen and not document[name].versions
    }
    if cleared := [field for field in _CLEARED if version_ids[field] and version_ids[field] <= seen]:
        back[FILM] = renewed(ours[FILM])
        ((version_id, version),) = back[FILM].versions.items()
        for field in cleared:
            version.edits[field] = [*version.edits[field], version_id]
    return merged(document, back)


def _edit_ids(film: DocumentEntry, field: str) -> set[str]:
    """The ids of the edits that led to a field's value. A blank has none."""
    if field not in (resolved(film) or {}):
        return set()
    return {version_id for version in film.versions.values() for version_id in version.edits.get(field, ())}
