"""In the app, nothing that a person wrote is lost, garbled or given to somebody else."""

import os
import shutil
import signal
from contextlib import closing

import pytest

from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store.profile import summarize_profile
from tests.engine.build.server import FORMAT_1
from tests.support import COMMAND, ROOT
from tests.tui.driver import TO_THE_NOTE, running, stored

FILES = ROOT / "tests/engine/importing/files"


async def test_a_guests_search_rates_for_the_guest(diary, run):
    run("rate", "the shining", 5)
    before = run("export", "--json")
    async with running(diary) as app:
        await app.type("f7", "n", "guest", "enter", "/the shining", "enter", "1")
        assert app.lines[0].endswith(" guest ")
        assert app.status == "guest: Rated The Shining (1980) ★"
        await app.type("f2")
        assert app.lines[0].endswith(" default ")
    assert run("export", "--json") == before


async def test_at_a_movie_night_keys_and_undo_go_to_the_chosen_profile(diary, run):
    run("profile", "add", "club")
    async with running(diary) as app:
        await app.type("f7", "p", "enter", "right", "/heat", "enter", "2")
        assert (stored(diary, "club")["Heat"]["stars"], app.stored["Heat"]["stars"]) == (2, 5)
        await app.type("u")
        assert (stored(diary, "club"), app.stored["Heat"]["stars"]) == ({}, 5)


@pytest.mark.parametrize("elsewhere", [("profile", "rename", "default", "other"), ("profile", "restore")])
async def test_an_open_form_outlives_what_a_command_does_to_the_profile(diary, run, elsewhere):
    async with running(diary) as app:
        await app.type("/casino", "enter", "l", *TO_THE_NOTE, "before")
        run(*elsewhere)
        await app.type(" and after", "ctrl+s")
        assert [each["note"] for each in app.stored["Casino"]["viewings"]] == ["before and after"]


async def test_deleting_the_profile_elsewhere_ends_the_app_with_what_was_being_written(diary, run):
    run("profile", "add", "other")
    async with running(diary) as app:
        await app.type("/casino", "enter", "l", *TO_THE_NOTE, "my words")
        run("profile", "delete", "default", "--yes")
        await app.type("ctrl+s", "5")
    assert app.app.return_value.endswith("my words")
    assert stored(diary, "other") == {}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGTERM"])
def test_closing_the_terminal_keeps_the_draft_and_makes_a_backup(diary, run, ending):
    from tests.benchmarks.terminal import Terminal

    terminal = Terminal(COMMAND, os.environ | {"PYTHONPATH": str(ROOT)})
    with closing(terminal):
        terminal.until("Picks")
        terminal.type("/casino\r3l\t\t\t\tunfinished")
        terminal.until("unfinished")
        terminal.job.send_signal(getattr(signal, ending))
        terminal.wait()
    assert summarize_profile(ProfileManager(diary).backups("default")[0].path).last_change == "Rated Casino (1995) ★★★"
    assert "unfinished" in run("export")


async def test_a_backup_that_fails_is_told_and_the_change_is_saved(diary):
    shutil.rmtree(diary.backups)
    diary.backups.write_text("in the way")
    async with running(diary) as app:
        await app.type("/casino", "enter", "3")
        assert app.status.startswith("Rated Casino")
        assert "backup" in app.status
        assert app.stored["Casino"]["stars"] == 3


async def test_deleted_notes_are_erased_for_good_only_on_a_yes(diary):
    def places():
        return [path for folder in (diary.profiles, diary.backups) for path in folder.rglob("*.sqlite")]

    async with running(diary) as app:
        await app.type("f4", "G", "d", "P", "erase", "enter", "enter")
        assert any(b"Snow" in path.read_bytes() for path in places())
        await app.type("P", "erase", "enter", "y", "u")
        assert app.status == "There is nothing to undo."
        assert app.stored["Heat"]["viewings"][0]["note"] == "Bank job"
    assert not any(b"Snow" in path.read_bytes() for path in places())


async def test_an_export_replaces_somebody_elses_file_only_on_a_yes(diary, tmp_path):
    (mine := tmp_path / "own.csv").write_bytes(before := (FILES / "own-excel-utf8.csv").read_bytes())
    export = ("E", "down", "enter", str(mine), "enter")
    async with running(diary) as app:
        await app.type(*export, "enter")
        assert mine.read_bytes() == before
        await app.type(*export, "y")
        assert "Bank job" in mine.read_text("utf-8")


async def test_one_key_chooses_an_encoding_from_a_preview(home, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Year,Rating,Note\nHeat,1995,4.5,Отличный фильм\n", "cp1251")
    async with running(home) as app:
        await app.type("i", str(tmp_path / "mine.csv"), "enter")
        options = app.app.dialogs.current.request.options
        assert "1252" in options[0].aside
        assert "Отличный фильм" in app.dialog
        await app.type(next(option.key for option in options if "Отличный" in option.text), "y")
        assert app.stored["Heat"]["viewings"][0]["note"] == "Отличный фильм"


async def test_a_corrected_sheet_lists_its_changes_before_they_are_made(diary, tmp_path):
    sheet = tmp_path / "mine.csv"
    sheet.write_text(sheet.read_text("utf-8").replace("Snow", "Wood chipper"), "utf-8")
    async with running(diary) as app:
        await app.type("i", str(sheet), "enter")
        assert "note “Snow” → “Wood chipper”" in app.dialog
        await app.type("2", "y")
        assert [each["note"] for each in app.stored["Fargo"]["viewings"]] == ["Wood chipper"]


async def test_a_letterboxd_review_is_read_and_edited_as_text(home, run, tmp_path):
    (reviews := tmp_path / "reviews.csv").write_text(
        "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"
        "2024-01-02,Heat,1995,https://boxd.it/a,4,,<i>Cops</i> &amp; robbers,,2024-01-01\n"
    )
    run("import", reviews)
    async with running(home) as app:
        await app.type("f4")
        assert "Cops & robbers" in app.pane
        await app.type("e", "2024-01-03", "enter")
        assert "<i>Cops</i> &amp; robbers" in run("export", "--format", "letterboxd")
        await app.type("e", *TO_THE_NOTE, " <b> &amp;", "ctrl+s")
        assert "Cops & robbers <b> &amp;" in app.pane


@pytest.mark.parametrize(("typed", "meant"), [("3 jun", "2023-06-03"), ("26/12", "2023-12-26")])
async def test_a_date_edited_without_a_year_keeps_the_entrys_year(diary, run, typed, meant):
    run("log", "casino", "--date", "2023-07-24")
    async with running(diary) as app:
        await app.type("/casino", "enter", "e", typed, "enter")
        assert app.stored["Casino"]["viewings"][0]["date"] == meant


async def test_a_film_that_waits_for_review_is_not_offered(home, run, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Rating\nPsycho,4.5\n")
    run("import", tmp_path / "mine.csv")
    assert len(run("review", "--json")) == 1
    assert "Psycho" not in [film["title"] for film in run("recommend", "--text", "psycho", "--json")]


async def test_a_library_of_the_first_release_is_compiled_again_behind_the_app(diary):
    shutil.unpack_archive(FORMAT_1, diary.folder)
    async with running(diary) as app:
        assert "another version" in app.status
        await app.type("/casino", "enter", "3")
        await app.until(lambda: app.session.library.name == "ml-32m")
        assert app.stored["Casino"]["stars"] == 3
        await app.type("/heat", "enter", "enter", "G")
        assert "Information courtesy of IMDb" in app.pane
