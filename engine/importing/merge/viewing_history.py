"""Merging a viewing by its stable id, as JSON exports go back and forth between two profiles.

The ledger records each state of the viewing that an export has brought, and the next export passes those on.
So each side can tell whether an incoming version corrects its own or competes with it.
"""

from dataclasses import replace

from engine.importing.batch import MATINEE, ExportedId
from engine.profiles.ledger.entries import SeenState
from engine.profiles.ledger.storage import Ledger
from engine.profiles.store.stable_ids import StableId, digest
from engine.profiles.viewing import FIELDS, Viewing, merged

_ORIGINAL_FIELD_COUNT = 5


def earlier_states(ledger: Ledger, uid: str | None, viewing: Viewing) -> list[str]:
    return sorted({each.state for each in ledger.of(SeenState) if each.viewing == uid} - {_state(viewing)})


def record_states(ledger: Ledger, exported: ExportedId, viewing: Viewing) -> None:
    for state in (*exported.follows, _state(viewing)):
        ledger.add(_seen_state(exported, state))


def merge_exported(
    ledger: Ledger, ours: Viewing, here: StableId, theirs: Viewing, exported: ExportedId
) -> Viewing | None:
    """The merged viewing, or None if the export has nothing newer.

    If both sides have changed it, it gets the date and stars of the later change, and both notes.
    """
    is_later = (exported.stable_id.changed or 0) > (here.changed or 0)
    if _seen_state(exported, _state(theirs)) in ledger or _state(ours) == _state(theirs):
        return None
    is_as_imported = not ours.edited and ours.source is not None and ours.source == theirs.source
    is_superseded = (
        _state(ours) in exported.follows
        or (is_later and _seen_state(exported, _state(ours)) in ledger)
        or (theirs.edited and is_as_imported)
    )
    if is_superseded:
        return replace(theirs, id=ours.id)
    if ours.edited and not is_later:
        return None
    joined = merged(theirs, ours) if is_later and theirs.edited else merged(ours, theirs)
    return replace(joined, id=ours.id, edited=ours.edited or theirs.edited)


def _seen_state(exported: ExportedId, state: str) -> SeenState:
    return SeenState(origin=MATINEE, viewing=exported.stable_id.uid or "", state=state)


def _state(viewing: Viewing) -> str:
    """A checksum. Exports store these, so a field that was added later counts only when it is filled in."""
    values = [getattr(viewing, name) for name in FIELDS]
    return digest(*values[:_ORIGINAL_FIELD_COUNT], *filter(None, values[_ORIGINAL_FIELD_COUNT:]))
