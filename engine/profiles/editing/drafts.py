"""Half-written diary entries, kept in the profile until they are saved. Undo leaves them alone."""

from functools import reduce

from engine.catalogue.film import Film
from engine.profiles.records import Record
from engine.profiles.store import draft_rows
from engine.profiles.store.draft_rows import Draft, DraftRow, checksum, with_texts_as_checksums
from engine.profiles.store.profile import Profile
from engine.profiles.viewing import FIELDS, FieldType, Viewing, edited_value
from engine.text import joined_texts, split_tags


class Drafts:
    """The draft of an existing viewing, or of a film's next viewing.

    A window replaces only the drafts that it has loaded or saved, so it never overwrites another window's.
    `untouched` is what the form would contain if there were no draft.
    """

    def __init__(
        self,
        profile: Profile,
        film: Film,
        record: Record | None,
        viewing: Viewing | None,
        untouched: Draft | None = None,
    ) -> None:
        self._untouched = untouched
        self._profile, self._film, self._record, self._viewing = profile, film, record, viewing
        self._form = draft_rows.of_viewing(viewing.id) if viewing else draft_rows.of_film(film)

    def load(self) -> Draft | None:
        """The drafts of all windows, joined into one."""
        rows = self._profile.open_drafts[self._form] = self._stored()
        return reduce(_joined, map(self._up_to_date, rows.values())) if rows else None

    def save(self, draft: Draft | None) -> None:
        """Store what the form holds now. None discards the draft."""
        profile = self._profile
        with profile.reading():
            stored, wanted = list(self._own_rows().values()), self._rows(draft)
            if stored == wanted and [row.untouched for row in stored] == [row.untouched for row in wanted]:
                return
        with profile.writing():
            for name in self._own_rows():
                draft_rows.remove(profile.db, name)
            written = {draft_rows.add(profile.db, row): row for row in self._rows(draft)}
        profile.open_drafts[self._form] = written

    def _own_rows(self) -> dict[str, DraftRow]:
        """The rows that this window has loaded or saved, and that no other window has changed since."""
        opened = self._profile.open_drafts.get(self._form, {})
        return {name: row for name, row in draft_rows.read(self._profile.db).items() if opened.get(name) == row}

    def _rows(self, draft: Draft | None) -> list[DraftRow]:
        """If the viewing has been deleted meanwhile, the draft moves to the film's next viewing."""
        if draft is None:
            return []
        untouched = self._untouched and with_texts_as_checksums(self._untouched)
        if self._viewing and self._exists("viewings", self._viewing.id):
            return [DraftRow(draft_rows.of_viewing(self._viewing.id), draft, checksum(self._viewing.note), untouched)]
        if self._viewing:
            untouched = None
        if self._record and self._exists("films", self._record.id):
            return [DraftRow(draft_rows.of_record(self._record.id), draft, untouched=untouched)]
        return [DraftRow(draft_rows.of_film(self._film), draft, untouched=untouched)]

    def _exists(self, table: str, number: int) -> bool:
        return self._profile.db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (number,)).fetchone() is not None

    def _stored(self) -> dict[str, DraftRow]:
        if self._viewing:
            subjects = {draft_rows.of_viewing(self._viewing.id)}
        else:
            # The draft may be older than the record.
            subjects = {draft_rows.of_film(self._film)}
            if self._record:
                subjects |= {draft_rows.of_record(self._record.id), draft_rows.of_film(self._record.intended_film)}
        with self._profile.reading():
            return {name: row for name, row in draft_rows.read(self._profile.db).items() if row.subject in subjects}

    def _up_to_date(self, row: DraftRow) -> Draft:
        """Add the changes made to the viewing since the draft was begun, so that saving it does not undo them."""
        draft, was, now = row.draft, row.untouched, self._untouched
        if self._viewing and row.begun_from not in (None, checksum(self._viewing.note)):
            draft = draft | {"note": joined_texts(now["note"] if now else self._viewing.note, draft["note"])}
        if was is None or now is None:
            return draft
        typed, result = with_texts_as_checksums(row.draft), {}
        for name, field in FIELDS.items():
            if typed[name] == was[name]:
                result[name] = now[name]
            elif field.type is FieldType.TAGS and was[name] != now[name]:
                stored, before, after = (split_tags(each[name]) for each in (now, was, draft))
                result[name] = ", ".join(edited_value(field.type, stored, was=before, typed=after))
            else:
                result[name] = draft[name]
        return result


def _joined(draft: Draft, other: Draft) -> Draft:
    def join(of_type: FieldType, first: str, second: str) -> str:
        if of_type is FieldType.TAGS:
            return ", ".join(split_tags(f"{first},{second}"))
        return joined_texts(first, second) if of_type is FieldType.TEXT else first or second

    return {name: join(field.type, draft[name], other[name]) for name, field in FIELDS.items()}
