"""Finding what another machine recorded independently of this one, so that undo here can leave it alone.

Usually its edit ids show that. But a join keeps only one of two equal entries, and two records of one viewing or film
are merged into one. The entry that remains then gets a marker among its replaced ids, which tells the other machines.
"""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from engine.profiles.replica.shards import Shards
from engine.profiles.replica.versions import DocumentEntry, Values, recorded_again, resolved
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import FILM, VIEWING

# A marker is this prefix and the id of the version, viewing or film that was dropped.
_RECORDED_TWICE = "t"


class Overlap(NamedTuple):
    """An entry as the other machines have it, and the fields of it that they wrote themselves."""

    values: Values
    fields: set[str]
    # The ids of what they merged into it.
    merged_ids: set[str]


class MergedRows(NamedTuple):
    """Two films or two viewings that a sync has made into one. `film` is the row of the film that remains."""

    kind: str
    film: int
    kept: int
    dropped: int


def marked(entry: DocumentEntry, dropped_ids: Iterable[str]) -> DocumentEntry:
    """It also counts as an edit, because another machine may undo its own part before the marker reaches it."""
    markers = {_RECORDED_TWICE + each for each in dropped_ids}
    return recorded_again(DocumentEntry(sorted(markers.union(entry.replaced)), entry.versions))


def mark_merged(db: Connection, merges: Iterable[MergedRows]) -> None:
    """Call `capture` first."""
    shards = Shards(db)
    for kind, film, kept, dropped in merges:
        key, kept_id, dropped_id = (
            stable_ids.get(db, *row).uid or "" for row in ((FILM, film), (kind, kept), (kind, dropped))
        )
        document, name = shards.document(key), VIEWING + kept_id if kind == VIEWING else FILM
        if name in document:
            shards.put(key, document | {name: marked(document[name], [dropped_id])})
    shards.save()


def overlap(ours: DocumentEntry, theirs: DocumentEntry) -> Overlap | None:
    """None if the other machines have only built on this machine's entry, which undo can see for itself."""
    new_ids = set(theirs.replaced).difference(ours.replaced)
    merged_ids = {each.removeprefix(_RECORDED_TWICE) for each in new_ids if each.startswith(_RECORDED_TWICE)}
    if merged_ids and (values := resolved(theirs)) is not None:
        return Overlap(values, set(_edit_ids(theirs)), merged_ids)
    known = {*ours.versions, *ours.replaced}
    news = DocumentEntry([], {key: version for key, version in theirs.versions.items() if key not in known})
    if not (ours.versions and news.versions):
        return None
    our_values, values, our_edits = resolved(ours) or {}, resolved(news) or {}, _edit_ids(ours)
    fields = set()
    for field, edit_ids in _edit_ids(news).items():
        own_ids = our_edits.get(field, set())
        # Once a machine has merged two edits, they look like one after the other. An unchanged value gives them away.
        if edit_ids - own_ids and (own_ids - edit_ids or values.get(field) == our_values.get(field)):
            fields.add(field)
    # A list item without a note has no fields to go by.
    is_added_twice = not _edit_ids(news) and ours.versions.keys().isdisjoint(theirs.replaced)
    return Overlap(values, fields, set()) if fields or is_added_twice else None


def _edit_ids(entry: DocumentEntry) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for version in entry.versions.values():
        for field, edit_ids in version.edits.items():
            found.setdefault(field, set()).update(edit_ids)
    return found
