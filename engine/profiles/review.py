"""The matches that wait for review."""

from engine.catalogue.film import Film
from engine.catalogue.matching import FAR_BETTER
from engine.catalogue.search import WELL_KNOWN
from engine.profiles.records import Record
from engine.profiles.viewer import Viewer


def clear_matches(viewer: Viewer) -> list[tuple[Record, Film]]:
    """Those that lack only a year: the candidate is well known, has no real rival, and is no other record's."""
    fame, taken = viewer.library.catalogue.fame, set(viewer.links.record_at)
    clear = []
    for number, (row, *rivals) in viewer.links.doubts.items():
        record, film = viewer.profile.records[number], viewer.film_at(row)
        stands_out = fame[row] >= WELL_KNOWN and all(fame[row] - fame[rival] > FAR_BETTER for rival in rivals)
        if stands_out and not (record.meant.year and film.year) and row not in taken:
            taken.add(row)
            clear.append((record, film))
    return clear
