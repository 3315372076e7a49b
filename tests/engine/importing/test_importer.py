"""What holds for every import: rows add up, importing twice equals once, and bad files change nothing."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import tables
from engine.errors import AmbiguousFileError, MatineeError
from engine.exporting.exporter import export
from engine.importing.batch import SkipKind
from tests.engine.importing.support import DIARY, RATINGS, SAMPLES, WATCHED, viewing_dates, workbook
from tests.engine.profiles.strategies import apply_edit, edits
from tests.support import ROOT, bring, damaged, examples, exported, films, needs_lazy_imports, unsaved


def data_rows(path):
    """The rows of an export, counted without Matinee's readers."""
    if path.is_dir():
        return sum(map(data_rows, path.iterdir()))
    if path.suffix == ".json":
        return len(json.loads(path.read_bytes()))
    if path.suffix != ".zip":
        return len([row for row in csv.reader(io.StringIO(path.read_text("latin-1"))) if row]) - 1
    total = 0
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            rows = [row for row in csv.reader(io.StringIO(archive.read(name).decode(), newline="")) if row]
            total += len(rows) - 1 - next(at for at, row in enumerate(rows) if "Year" in row)
    return total


def test_every_real_export_adds_up_imports_once_and_restores_exactly(shared, starter, tmp_path):
    paths = [path for path in (shared / "exports").iterdir() if path.suffix != ".md"]
    assert len(paths) > 10
    for path in paths:
        me, restored = unsaved(starter), unsaved(starter)
        report, revision = bring(me, path), me.profile.revision
        assert report.rows == data_rows(path), path.name
        assert SkipKind.BAD_VALUE not in {each.kind for each in report.skipped}
        assert (bring(me, path).added, me.profile.revision) == (0, revision)
        bring(restored, tmp_path / "backup.json", export(me.linked, "json")["matinee.json"])
        assert exported(restored) == exported(me)


@examples(80)
@given(st.lists(edits | st.sampled_from(sorted(SAMPLES)), max_size=14))
def test_export_then_import_is_the_identity_and_twice_equals_once(starter, tmp_path, steps):
    me, restored = unsaved(starter), unsaved(starter)
    for step in steps:
        with suppress(MatineeError):
            bring(me, tmp_path / step, SAMPLES[step]) if isinstance(step, str) else apply_edit(me, step)
    whole = exported(me)
    for _ in range(2):
        bring(restored, tmp_path / "backup.json", json.dumps(whole))
        assert exported(restored) == whole
    for each in (me, restored):
        for name in {step for step in steps if isinstance(step, str)}:
            bring(each, tmp_path / name)
        assert exported(each) == whole


_rows = st.tuples(
    st.sampled_from(["Heat,1995", "HEAT,1995", "Heat,", "Nowhere,2020"]),
    st.sampled_from(["", "1", "4.5"]),
    st.sampled_from(["", "2024-01-01", "2024-01-02"]),
    st.sampled_from(["", "a", "b"]),
)


@given(st.lists(st.lists(_rows, min_size=1, max_size=6), min_size=1, max_size=2))
def test_importing_any_sheet_twice_equals_importing_it_once(starter, tmp_path, sheets):
    me = unsaved(starter)
    for rows in sheets:
        try:
            report = bring(
                me,
                tmp_path / "mine.csv",
                "\n".join(["Title,Year,Rating,Date,Note", *map(",".join, rows)]),
                kind="watched",
            )
        except AmbiguousFileError:
            report = bring(me, tmp_path / "mine.csv", kind="watched", earlier="keep")
        revision = me.profile.revision
        assert report.rows == bring(me, tmp_path / "mine.csv", kind="watched").already_there == len(rows)
        assert me.profile.revision == revision


def test_a_newer_export_adds_only_what_is_new_and_respects_what_was_done_here(me, tmp_path):
    folder = tmp_path / "export"

    def bring_export(stars, more):
        folder.mkdir(exist_ok=True)
        (folder / "ratings.csv").write_text(
            RATINGS
            + "".join(
                f"2021-01-0{stars},{film},https://boxd.it/{film[0]},{stars}\n"
                for film in ("Heat,1995", "Alien,1979", "Fargo,1996")
            )
        )
        (folder / "diary.csv").write_text(
            DIARY
            + f"2020-01-11,Heat,1995,https://boxd.it/e1,,,,2020-01-10\n2020-01-11,Alien,1979,https://boxd.it/e2,{stars},,,2020-01-10\n"
            + more
        )
        (folder / "watchlist.csv").write_text(WATCHED + "2020-01-11,Casino,1995,https://boxd.it/c\n")
        return bring(me, folder, earlier="update")

    bring_export(3, "")
    heat, alien, casino = map(me.finder.exactly, ("heat", "alien", "casino"))
    me.edits.rate(heat, 1)
    me.edits.delete_viewing(heat, me.linked.record(heat).viewings[0])
    me.edits.rate(alien, None)
    me.edits.log(alien, replace(me.linked.record(alien).viewings[0], note="mine"))
    me.edits.mark(casino, "wanted", False)
    report = bring_export(4, "2022-01-11,Heat,1995,https://boxd.it/e3,,Yes,,2022-01-10\n")
    now = films(me)
    assert (report.added, report.updated, report.already_there) == (1, 2, 4)
    assert (now["Heat"]["stars"], viewing_dates(now["Heat"]), now["Fargo"]["stars"], now["Alien"]["stars"]) == (
        1,
        ["2022-01-10"],
        4,
        None,
    )
    assert [(each["note"], each["stars"]) for each in now["Alien"]["viewings"]] == [("mine", 4)]
    assert "Casino" not in now


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("photo.png", lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        ("bank.csv", lambda: "Date,Name,Amount\n2020-01-01,Shop,3\n", "no header that Matinee knows"),
        ("wide.csv", lambda: "Title,Year" + ",x" * 500 + "\nHeat,1995", "more than 500 columns"),
        ("empty.csv", lambda: "", "no header"),
        ("x.json", lambda: '{"a": [', "not valid JSON"),
        ("cut.zip", lambda: zipped(diary=SAMPLES["diary.csv"])[:-30], "damaged zip"),
        ("bomb.zip", lambda: zipped(diary=" " * (tables.MAX_BYTES + 1)), "more than 64 MB"),
        ("long.csv", lambda: "Title\n" + "a\n" * (tables.MAX_ROWS + 1), "more than 500,000 rows"),
    ],
)
def test_a_file_that_is_not_a_film_history_is_refused_and_changes_nothing(me, tmp_path, name, content, cause):
    with pytest.raises(MatineeError, match=cause):
        bring(me, tmp_path / name, content())
    assert me.profile.next_change() is None


@examples(300)
@given(st.data())
def test_a_damaged_file_gives_a_valid_profile_or_an_error_message(starter, tmp_path, data):
    me = unsaved(starter)
    bring(me, tmp_path / "diary.csv", SAMPLES["diary.csv"])
    whole = {name: text.encode() for name, text in SAMPLES.items()}
    whole |= {
        "all.zip": zipped(diary=SAMPLES["diary.csv"]),
        "book.xlsx": WORKBOOK,
        "own.json": json.dumps(exported(me)).encode(),
    }
    name = data.draw(st.sampled_from(sorted(whole)))
    me = unsaved(starter)
    try:
        bring(me, tmp_path / name, data.draw(damaged(whole[name])))
    except MatineeError:
        assert not me.profile.records
    assert len(me.profile.records) == len(exported(me)["films"] + exported(me)["cleared"])


WORKBOOK = workbook()


def test_a_second_sheet_erases_nothing_of_the_first(me, tmp_path):
    first = "Title,Year,Date,Rating,Tags,Note\nHeat,1995,2020-01-05,4,t,first\nJaws,1975,2020-01-06,3,,"
    bring(me, tmp_path / "one.csv", first)
    bring(me, tmp_path / "two.csv", "Title,Year,Date,Note\nHeat,1995,2020-01-05,second")
    assert [(each["stars"], each["tags"], each["note"]) for each in films(me)["Heat"]["viewings"]] == [
        (4, ["t"], "first\n\nsecond")
    ]


def test_a_film_leaves_the_watchlist_when_a_newer_export_has_it_logged(me, tmp_path):
    bring(me, tmp_path / "watchlist.csv", WATCHED + "2020-01-01,Heat,1995,https://boxd.it/f1")
    bring(me, tmp_path / "diary.csv", SAMPLES["diary.csv"])
    assert not films(me)["Heat"]["watchlist"]


@pytest.mark.parametrize("name", ["mine.csv", "diary.csv", "trakt.json"])
@needs_lazy_imports
def test_an_everyday_import_does_not_load_the_readers_for_unusual_files(tmp_path, name):
    (tmp_path / name).write_text(SAMPLES[name], "utf-8")
    program = (
        "import pathlib, sys; from engine.importing.answers import Answers;"
        "from engine.importing.detect.reader import read_history;"
        "assert read_history(pathlib.Path(sys.argv[1]), Answers()).entries; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, tmp_path / name], cwd=ROOT, text=True).split()
    assert [module for module in loaded if re.search("typed_logs|free_form|yaml|markdown_it|openpyxl", module)] == []
