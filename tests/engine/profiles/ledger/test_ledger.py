"""The import ledger: its format, and the migration of what the released version wrote."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from engine.errors import MatineeError
from engine.profiles.ledger.entries import ViewingClaim
from engine.profiles.ledger.rows import LedgerRow, read_rows
from engine.profiles.ledger.storage import Ledger, migrate_all
from tests.support import ROOT, bring, films, holds, unsaved

FIXTURE = ROOT / "tests/fixtures/ledger-v1"
LOG = (FIXTURE / "files/log.csv").read_text("utf-8")


def diary(run):
    kept = ("title", "stars", "seen", "watchlist", "watchlist_note", "viewings", "lists")
    return {film["title"]: {name: film[name] for name in kept} for film in run("export", "--json")["films"]}


@pytest.fixture(params=["profile", "rewritten profile", "JSON export"])
def released(request, run, home):
    """The fixture's diary, after its owner deleted and edited some of what they had imported."""
    if request.param == "JSON export":
        run("import", FIXTURE / "export.json")
        return
    shutil.copy(FIXTURE / "profile.sqlite", path := home.prepare(home.profiles) / "diary-default.sqlite")
    assert holds(
        run("export", "--json")["films"][0]["imported"],
        json.loads((FIXTURE / "export.json").read_bytes())["films"][0]["imported"],
    )
    if request.param == "rewritten profile":
        with closing(sqlite3.connect(path)) as db, db:
            migrate_all(db)
            assert all(json.loads(row.text)["v"] == 2 for rows in read_rows(db).values() for row in rows)


def test_importing_the_same_files_doubles_nothing_and_brings_nothing_back(run, released):
    before = diary(run)
    for name in ("log.csv", "letterboxd"):
        report = run("import", FIXTURE / "files" / name, "--json")
        assert (report["added"], report["updated"], report["conflicts"], report["absent"]) == (0, 0, [], [])
    assert diary(run) == before


def test_a_corrected_sheet_corrects_what_the_released_version_imported(run, refused, released, tmp_path):
    corrected = LOG.replace("teh", "the").replace("big screen", "wall").replace("2024-04-20", "2024-04-21")
    (path := tmp_path / "log.csv").write_text(corrected.replace("Twister,1996,,,,,yes,\n", ""))
    assert "3 differences" in refused("import", path)
    run("import", path, "--earlier", "replace")
    now = diary(run)
    assert [each["note"] for each in now["Heat"]["viewings"]] == ["the diner", "better now"]
    assert (now["Alien"]["watchlist_note"], now["Fargo"]["viewings"], "Twister" in now) == ("on a wall", [], False)
    assert now["Casino"]["viewings"][0]["note"] == "far too long"


def test_a_file_that_was_misread_can_still_be_read_another_way(run, released):
    run("import", FIXTURE / "files/renamed.csv", "--kind", "watchlist", "--earlier", "replace")
    assert (diary(run)["Chinatown"]["seen"], diary(run)["Chinatown"]["watchlist"]) == (False, True)


def test_a_sheet_that_the_first_release_imported_is_corrected_too(starter, tmp_path):
    me, row = unsaved(starter), "Title,Year,Rating,Date,Note\nHeat,1995,{},2024-03-15,{} diner"
    bring(me, tmp_path / "log.csv", row.format(4, "teh"))
    with me.profile.change("As the first release left it"):
        me.profile.db.execute("DELETE FROM imported")
        me.profile.db.executemany(
            "INSERT INTO imported (film, fact, source, target) VALUES (1, ?, 'spreadsheet', ?)",
            [
                ('["rating","spreadsheet",4.0,"2024-03-15"]', None),
                ('["viewing","spreadsheet log.csv","2024-03-15#1","2024-03-15",1]', 1),
            ],
        )
    bring(me, tmp_path / "log.csv", row.format(2, "the"), earlier="replace")
    assert (films(me)["Heat"]["stars"], [each["note"] for each in films(me)["Heat"]["viewings"]]) == (2, ["the diner"])


def test_no_note_or_tag_is_copied_into_the_ledger(starter, tmp_path):
    bring(me := unsaved(starter), tmp_path / "log.csv", LOG)
    ledger = str(read_rows(me.profile.db))
    assert "viewing" in ledger
    assert not [word for word in ("diner", "cinema", "snowed", "big screen") if word in ledger]


def test_an_entry_with_fewer_or_more_fields_is_still_read():
    text = '{"v":2,"kind":"viewing","origin":"Trakt","date":"2024-01-01","added_later":1}'
    assert Ledger([LedgerRow(text, "Trakt", 7)]).of(ViewingClaim) == [
        ViewingClaim(origin="Trakt", target=7, date="2024-01-01")
    ]


def test_an_entry_of_a_later_version_stops_the_import_instead_of_being_ignored():
    with pytest.raises(MatineeError, match="newer Matinee"):
        Ledger([LedgerRow('{"v":3,"kind":"viewing"}', "Trakt", 7)]).of(ViewingClaim)


@pytest.mark.parametrize(
    "text",
    ["", "7", "[]", '["row",1]', '{"kind":[]}', '{"kind":"viewing"}', '{"kind":"viewing","origin":"x","values":[1]}'],
)
def test_a_garbled_entry_is_skipped(text):
    assert Ledger([LedgerRow(text, "x", None)]).of(ViewingClaim) == []


def test_erasing_reaches_the_tags_that_the_released_ledger_quoted(run, home, tmp_path):
    shutil.copy(FIXTURE / "profile.sqlite", home.prepare(home.profiles) / "diary-default.sqlite")
    (folder := tmp_path / "sync").mkdir()
    run("sync", folder)

    def everything_stored():
        run("sync")
        synced = [gzip.decompress(path.read_bytes()) for path in folder.rglob("*.matinee")]
        return b"".join([run("export").encode(), *synced, *map(Path.read_bytes, home.folder.rglob("*.sqlite"))])

    assert b"snowed in" in everything_stored()
    run("profile", "erase", "--yes")
    assert b"snowed in" not in everything_stored()
    assert run("import", FIXTURE / "files/log.csv", "--json")["added"] == 0
