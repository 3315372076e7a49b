"""An export never replaces a file that someone wrote, and everything it writes can be imported again."""

import csv
import io
import json
import shutil
from dataclasses import replace

import pytest

from engine import tables
from engine.errors import FileInTheWayError, MatineeError
from engine.exporting import letterboxd_files
from engine.exporting.exporter import export, save_export
from engine.importing.detect import reader
from engine.markup.reviews import readable_note
from engine.profiles.editing.drafts import Drafts
from engine.profiles.ledger.rows import LedgerRow, insert_rows
from engine.profiles.store.draft_rows import complete
from engine.profiles.viewing import Viewing
from tests.engine.importing.support import DIARY
from tests.support import bring, exported, films, unsaved


@pytest.mark.parametrize(
    ("kind", "name"), [("json", "a.json"), ("csv", "a.csv"), ("letterboxd", "a.zip"), ("letterboxd", "folder")]
)
def test_only_an_unedited_export_of_this_profile_is_replaced(me, starter, tmp_path, kind, name):
    for stars in (4, 2, 3):
        me.edits.rate(me.finder.exactly("heat"), stars)
        (path,) = save_export(me.linked, kind, tmp_path / name).written
    me.profile.undo()
    save_export(me.linked, kind, tmp_path / name)
    with pytest.raises(FileInTheWayError) as raised:
        save_export(unsaved(starter).linked, kind, tmp_path / name)
    assert raised.value.path == path
    path.write_bytes(edited := path.read_bytes() + b"mine")
    with pytest.raises(FileInTheWayError):
        save_export(me.linked, kind, tmp_path / name)
    assert path.read_bytes() == edited


def test_a_persons_own_sheet_is_replaced_only_with_force(run, refused, files, tmp_path):
    path = shutil.copy(files / "own-excel-utf8.csv", tmp_path)
    assert "--force" in refused("export", "--output", path)
    assert run("export", "--output", path, "--force", "--json")["written"] == [path]


def test_leftover_files_are_removed_unless_they_were_edited(me, tmp_path):
    heat = me.finder.exactly("heat")
    me.edits.mark(heat, "wanted", True)
    me.edits.add_to_list(heat, "Best")
    _, watchlist, best = save_export(me.linked, "letterboxd", tmp_path / "out").written
    best.write_text("mine")
    me.profile.undo()
    me.profile.undo()
    saved = save_export(me.linked, "letterboxd", tmp_path / "out")
    assert (saved.removed, saved.left, watchlist.exists(), best.read_text()) == ((watchlist,), (best,), False, "mine")


@pytest.mark.parametrize(
    ("kind", "name"), [("json", "a.json"), ("json", "a.zip"), ("csv", "a.csv"), ("letterboxd", "a")]
)
def test_matinees_own_exports_have_higher_limits_than_other_files(me, starter, tmp_path, monkeypatch, kind, name):
    monkeypatch.setattr(reader, "MAX_ROWS", 100)
    monkeypatch.setattr(letterboxd_files, "LETTERBOXD_BYTES", 30_000_000)
    heat, count = me.finder.exactly("heat"), tables.MAX_BYTES // 190_000 + 1 if name == "a.json" else 101
    for year in range(count):
        me.edits.log(
            heat, Viewing(f"{1990 + year // 12}-{year % 12 + 1:02}-01", note="x" * (190_000 if count > 101 else 1))
        )
    save_export(me.linked, kind, tmp_path / name)
    bring(restored := unsaved(starter), tmp_path / name)
    assert len(restored.linked.record(heat).viewings) == count
    with pytest.raises(MatineeError, match="more than 100 rows"):
        bring(restored, tmp_path / "other.csv", "Title\n" + "a\n" * 101)


def test_the_watchlist_and_lists_for_letterboxd_can_be_imported_again(me, starter, tmp_path):
    me.edits.mark(me.finder.exactly('Say "Hi", Bo (2020)', new=True), "wanted", True)
    me.edits.add_to_list(me.finder.exactly("heat"), "Want")
    save_export(me.linked, "letterboxd", tmp_path / "out.zip")
    bring(restored := unsaved(starter), tmp_path / "out.zip")
    assert {
        title: (film["seen"], film["watchlist"], len(film["lists"])) for title, film in films(restored).items()
    } == {
        'Say "Hi", Bo': (False, True, 0),
        "Heat": (False, False, 1),
    }


def test_drafts_are_exported_and_restored_only_once(me, starter, tmp_path):
    def forms(diarist):
        heat, alien = diarist.finder.exactly("heat"), diarist.finder.exactly("alien")
        record = diarist.linked.record(heat)
        about = [(heat, record, record.viewings[1]), (heat, record, None), (alien, None, None)]
        return [Drafts(diarist.profile, *each) for each in about]

    for _ in range(2):
        me.edits.log(me.finder.exactly("heat"), Viewing("2024-01-01"))
    drafts = [complete({"date": "today", "stars": "4", "note": note}) for note in ("an edit", "the next", "a first")]
    for form, draft in zip(forms(me), drafts, strict=True):
        form.save(draft)
    save_export(me.linked, "json", tmp_path / "a.json")
    bring(restored := unsaved(starter), tmp_path / "a.json")
    assert exported(restored) == exported(me)
    for form, draft in zip(forms(restored), drafts, strict=True):
        assert form.load() == draft
        form.save(None)
    bring(restored, tmp_path / "a.json")
    assert [form.load() for form in forms(restored)] == [None] * 3


def test_a_draft_that_the_released_version_restored_does_not_come_back(me, tmp_path):
    with me.profile.change("Imported earlier"):
        insert_rows(me.profile.db, None, [LedgerRow('["draft",1295565494]', "Matinee", None)])
    drafts = [{"film": "Alien (1979)", "date": "today", "stars": "4", "note": note} for note in ("café", "new")]
    bring(me, tmp_path / "a.json", json.dumps({"matinee": 2, "films": [], "drafts": drafts}))
    assert [each["note"] for each in exported(me)["drafts"]] == ["new"]


def test_a_review_is_shown_without_html_and_exported_unchanged(me, tmp_path):
    review = '<i>Heat</i> &amp; <a href="https://example.org">more</a>'
    row = f'2020-01-11,Heat,1995,https://boxd.it/e1,4,,"{review.replace(chr(34), 2 * chr(34))}",,2020-01-10'
    bring(me, tmp_path / "reviews.csv", DIARY.replace("Tags", "Review,Tags") + row)
    heat = me.finder.exactly("heat")
    (viewing,) = me.linked.record(heat).viewings
    assert readable_note(viewing) == "Heat & more (https://example.org)"
    assert readable_note(viewing) in export(me.linked, "csv")["matinee.csv"]
    me.edits.log(heat, replace(viewing, stars=2))
    me.edits.log(heat, Viewing("2021-01-01", note="<i> typed here"))
    back = export(me.linked, "letterboxd")["diary.csv"]
    assert review.replace('"', '\\"') in back
    assert "&lt;i&gt; typed here" in back


def test_no_cell_of_a_csv_export_is_a_formula(me, tmp_path):
    me.edits.log(me.finder.exactly("=HYPERLINK(1) (2020)", new=True), Viewing("2020-01-01", 4, "=1+1", ("@tag",)))
    (name, text), again = next(iter(export(me.linked, "csv").items())), unsaved(me)
    assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith(tuple("=+-@"))]
    bring(again, tmp_path / name, text)
    (viewing,) = films(again)["=HYPERLINK(1)"]["viewings"]
    assert (viewing["note"], viewing["tags"]) == ("=1+1", ["@tag"])


def test_the_letterboxd_files_follow_its_importers_rules(me, monkeypatch):
    monkeypatch.setattr(letterboxd_files, "LETTERBOXD_BYTES", 400)
    heat = me.finder.exactly("heat")
    me.edits.log(heat, Viewing("2020-01-01", 3, 'a "b"\nc' + "." * 120, ("x", "y"), True))
    me.edits.rate(heat, 4.5)
    me.edits.mark(me.finder.exactly('Say "Hi" (2020)', new=True), "wanted", True)
    header = "imdbID,tmdbID,LetterboxdURI,Title,Year"
    assert export(me.linked, "letterboxd") == {
        "diary.csv": f'{header},Rating,WatchedDate,Rewatch,Tags,Review\ntt0113277,949,,Heat,1995,3,2020-01-01,true,"x, y",a &quot;b&quot;<br>c{"." * 120}\n',
        "diary-2.csv": f"{header},Rating,WatchedDate,Rewatch,Tags,Review\ntt0113277,949,,Heat,1995,4.5,,,,\n",
        "watchlist.csv": f'{header}\n,,,"Say \\"Hi\\"",2020\n',
    }


@pytest.mark.parametrize("note", ["- a list", "+1", "@Bo was right", "=1+1", "'- quoted"])
def test_a_review_goes_to_letterboxd_and_comes_back_unchanged(run, tmp_path, note):
    run("log", "Heat", "1995", f"--note={note}")
    run("export", "--format", "letterboxd", "--output", tmp_path / "diary.csv")
    assert (tmp_path / "diary.csv").read_text().endswith(f",{note}\n")
    run("profile", "add", "other")
    run("import", tmp_path / "diary.csv", "--profile", "other")
    assert run("export", "--json", "--profile", "other")["films"][0]["viewings"][0]["note"] == note
