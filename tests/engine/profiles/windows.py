"""A second window on a profile, and what a log form does."""

from engine.profiles.editing.drafts import Drafts
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store.draft_rows import complete
from engine.profiles.viewing import Viewing
from tests.support import Diarist


def window(home, starter, name=None):
    return Diarist(starter.library, ProfileManager(home).open(name))


def typed(note):
    return complete({"date": "today", "note": note})


def form(diarist, title, entry=None):
    """The drafts of a form on a film's viewing number `entry`, or on its next viewing."""
    diarist.profile.refresh()
    film = diarist.finder.exactly(title)
    record = diarist.linked.record(film)
    return Drafts(diarist.profile, film, record, None if entry is None else record.viewings[entry])


def notes(diarist):
    diarist.profile.refresh()
    records = diarist.profile.records.values()
    return {
        record.intended_film.title: [each.note for each in record.viewings] for record in records if record.viewings
    }


def log(diarist, title, note, **fields):
    film = diarist.finder.exactly(title, new="(" in title)
    diarist.edits.log(film, Viewing(note=note, **fields))
    record = diarist.linked.stored(film)
    return diarist.linked.film(record), record.viewings[-1]
