import errno
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

from engine.build.compiler import compile as compiling
from engine.build.datasets import detect
from engine.build.installed.active_library import ActiveLibrary
from engine.library import contents
from engine.library.credits import MOVIELENS_CREDIT
from engine.progress import silent
from engine.recommend.taste import columns
from tests.conftest import release_files
from tests.engine.build.server import FORMAT_1
from tests.support import FILMS, ROOT, write_movielens
from tui.cli.root import matinee


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


@pytest.fixture
def keep_diary(tmp_path):
    """Log, undo and export. Returns what the commands wrote to stderr, which must be the same each time."""

    def keep():
        said = set()
        output = tmp_path / f"{os.urandom(4).hex()}.json"
        for words in (
            ("log", "Heat (1995)", "--note", "kept"),
            ("log", "Fargo (1996)", "--note", "undone"),
            ("undo",),
            ("export", "--format", "json", "--output", str(output)),
        ):
            result = CliRunner().invoke(matinee, words, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            said.add(result.stderr.strip())
        assert "kept" in output.read_text("utf-8")
        assert "undone" not in output.read_text("utf-8")
        (notice,) = said
        assert "\n" not in notice
        return notice

    return keep


@pytest.fixture
def nothing_is_small(monkeypatch):
    monkeypatch.setattr(detect, "_SMALL_BYTES", 0)


@pytest.fixture
def compiled_from(monkeypatch):
    """The source of each attempt to compile."""
    attempts = []

    def read(source, *others):
        attempts.append(source)
        return detect.read_dataset(source, *others)

    monkeypatch.setattr(compiling, "read_dataset", read)
    return attempts


def chosen_folder(home):
    return home.libraries / home.setting("library")["folder"]


def edit_manifest(folder, **changes):
    path = folder / "library.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def blank(path):
    path.write_bytes(bytes(path.stat().st_size))


def community_of(library):
    names = ("film_genres", "film_imdb", "members", "member_starts", "member_ratings", "member_times")
    return {name: library.community[name].tolist() for name in names}


def test_a_large_download_of_format_1_blocks_nothing_and_comes_back_with_no_network(
    home, run, keep_diary, nothing_is_small, compiled_from, small_edition
):
    shutil.unpack_archive(FORMAT_1, home.folder)
    old = chosen_folder(home)
    old_edition = json.loads((old / "library.json").read_bytes())["edition"]
    notice = keep_diary()
    assert "another version" in notice
    assert "`matinee data use ml-32m`" in notice
    assert "damaged" not in notice + run("data", "list")
    assert (compiled_from, chosen_folder(home), old.exists()) == ([], old, True)

    assert "Now using ml-32m" in run("data", "use", "ml-32m")
    assert keep_diary() == ""
    library = ActiveLibrary(home).ready()
    assert library.catalogue.edition == old_edition
    assert community_of(library) == community_of(ActiveLibrary(home).open_dataset(small_edition))
    assert run("search", "conclave", "--json")[0]["directors"] == ["Edward Berger"]
    assert not old.exists()


def test_a_small_library_of_format_1_is_compiled_again_automatically(home, keep_diary):
    shutil.unpack_archive(FORMAT_1, home.folder)
    assert keep_diary() == ""
    assert ActiveLibrary(home).ready().name == "ml-32m"


def test_the_only_copy_of_a_data_set_survives_other_choices_and_the_next_format(home, run, tmp_path, monkeypatch):
    shutil.unpack_archive(FORMAT_1, home.folder)
    for name in "ab":
        run("data", "use", write_movielens(tmp_path / name))
    run("data", "use", "ml-32m")
    before = community_of(ActiveLibrary(home).ready())
    monkeypatch.setattr(contents, "FORMAT", contents.FORMAT + 1)
    assert ActiveLibrary(home).ready() is None
    assert community_of(ActiveLibrary(home).open()) == before


def test_a_download_is_kept_whole_until_it_is_removed(site, home, run, small_edition, tmp_path):
    (small_edition / "tags.csv").write_text("userId,movieId,tag,timestamp\n1,1,heist,5\n")
    site.publish("ml-32m.zip", Path(shutil.make_archive(tmp_path / "tagged", "zip", tmp_path, "small")).read_bytes())
    run("data", "get", "ml-32m")
    site.requests.clear()
    shutil.rmtree(chosen_folder(home))
    assert (ActiveLibrary(home).open().name, site.requests) == ("ml-32m", [])
    kept = ActiveLibrary(home).store.download_path("ml-32m")
    assert b"heist" in zipfile.Path(kept, "small/tags.csv").read_bytes()
    run("data", "use", "starter")
    run("data", "remove", "ml-32m")
    assert not kept.exists()


def test_a_library_trained_on_other_columns_is_outdated(home, run, small_edition, monkeypatch):
    run("data", "use", small_edition)
    borrowed = ActiveLibrary(home).open_dataset(small_edition).folder
    monkeypatch.setattr(columns, "ADDED", columns.Columns(added=columns.ONE), raising=False)
    active = ActiveLibrary(home)
    assert active.ready() is None
    assert "another version" in active.notice
    assert (active.open().name, active.notice) == ("small", "")
    assert active.open_dataset(small_edition).folder != borrowed


@pytest.mark.parametrize("name", ["community.bin", "catalogue.bin", "library.json"])
def test_a_damaged_library_is_compiled_again_if_its_data_is_available(home, run, small_edition, name):
    run("data", "use", small_edition)
    blank(chosen_folder(home) / name)
    assert run("search", "barbie", "--json")[0]["year"] == 2023


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: blank(folder / "community.bin"), "is damaged"),
        (lambda folder: (folder / "library.json").write_text("[]"), "is damaged"),
        (lambda folder: edit_manifest(folder, format=99), "another version"),
        (shutil.rmtree, "is missing"),
    ],
)
def test_a_library_that_cannot_be_compiled_again_says_how_to_get_it(home, run, keep_diary, spoil, cause):
    shutil.unpack_archive(FORMAT_1, home.folder)
    run("data", "use", "ml-32m")
    spoil(chosen_folder(home))
    notice = keep_diary()
    assert cause in notice
    assert "`matinee data get ml-32m`" in notice
    assert home.setting("library")["name"] == "ml-32m"


def test_a_source_that_is_now_broken_is_tried_once(home, run, keep_diary, small_edition, compiled_from):
    run("data", "use", small_edition)
    blank(chosen_folder(home) / "community.bin")
    ratings = (small_edition / "ratings.csv").read_bytes()
    (small_edition / "ratings.csv").write_text("nothing")
    compiled_from.clear()
    assert "ratings.csv needs the header" in keep_diary()
    assert compiled_from == [small_edition]
    (small_edition / "ratings.csv").write_bytes(ratings)
    run("data", "use", "small")
    assert keep_diary() == ""


def test_with_no_room_for_any_library_the_diary_still_works(empty_home, small_starter, keep_diary, monkeypatch):
    def full(*args):
        saves.append(args)
        raise OSError(errno.ENOSPC, "No space left on device")

    saves = []
    monkeypatch.setattr(contents, "save_arrays", full)
    assert "No space left" in keep_diary()
    assert len({path.parent for path, _ in saves}) == 1
    assert not list(empty_home.libraries.glob("library-*"))


def test_a_diary_does_not_wait_for_another_programs_install(empty_home, small_starter, keep_diary):
    shutil.unpack_archive(FORMAT_1, empty_home.folder)
    with FileLock(empty_home.libraries / ".lock"):
        assert "the starter is in use" in keep_diary()
    assert empty_home.setting("library")["name"] == "ml-32m"


@pytest.fixture
def mapped(monkeypatch):
    """The folders in this set behave as on Windows while a program has their arrays mapped."""
    folders = set()

    def refusing(real):
        def call(path, *args, **options):
            target = Path(os.fsdecode(path))
            # A name alone is relative to a folder that is open, as in shutil.rmtree.
            if "dir_fd" in options:
                inside = any(os.path.samestat(os.fstat(options["dir_fd"]), each.stat()) for each in folders)
            else:
                inside = target.parent in folders
            if target in folders or (inside and target.suffix == ".bin"):
                raise PermissionError(errno.EACCES, "The file is being used by another process", str(path))
            return real(path, *args, **options)

        return call

    for name in ("unlink", "rename", "replace"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    return folders


@pytest.mark.parametrize("how", ["removed", "replaced"])
def test_a_mapped_library_is_removed_at_once_and_its_files_are_deleted_later(home, run, small_edition, mapped, how):
    run("data", "use", small_edition)
    held = chosen_folder(home)
    mapped.add(held)
    if how == "removed":
        run("data", "use", "starter")
        run("data", "remove", "small")
    else:
        run("data", "use", small_edition)
    listed = {each["name"]: each["trouble"] for each in run("data", "list", "--json")}
    assert listed == ({"starter": None} if how == "removed" else {"small": None, "starter": None})
    assert (held / "community.bin").exists()
    mapped.clear()
    run("search", "heat")
    assert not held.exists()


def test_a_cached_library_is_replaced_while_it_is_mapped_and_only_three_are_kept(home, tmp_path, mapped):
    sheets = [shutil.copy(ROOT / "assets/survey.csv", tmp_path / f"{name}.csv") for name in "abcd"]
    held = ActiveLibrary(home).open_dataset(sheets[0]).folder
    mapped.add(held)
    edit_manifest(held, format=1)
    for sheet in sheets:
        assert ActiveLibrary(home).open_dataset(sheet).name == sheet.name
    mapped.clear()
    release_files()
    ActiveLibrary(home).open_dataset(ROOT / "assets/survey.csv")
    assert len(list(held.parent.glob("[0-9a-f]*"))) == 3


def test_credits_follow_what_is_in_the_library(home, small_edition):
    assert ActiveLibrary(home).open_dataset(ROOT / "assets/survey.csv", silent).credits == ()
    library = ActiveLibrary(home).open_dataset(small_edition)
    assert (len(library), library.credits) == (len(FILMS), (MOVIELENS_CREDIT,))
    assert "research purposes" in MOVIELENS_CREDIT


def test_a_bug_in_compiling_does_not_block_the_diary(home, run, keep_diary, small_edition, monkeypatch):
    run("data", "use", small_edition)
    blank(chosen_folder(home) / "community.bin")
    monkeypatch.setattr(compiling, "read_dataset", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in keep_diary()


def test_a_damaged_library_whose_data_has_moved_says_where_it_was(home, run, keep_diary, small_edition):
    run("data", "use", small_edition)
    shutil.rmtree(chosen_folder(home))
    shutil.rmtree(small_edition)
    assert str(small_edition) in keep_diary()


def test_the_next_install_deletes_what_a_killed_one_left(home, run, small_edition):
    leftover = home.prepare(home.libraries / "library-0123456789ab")
    (leftover / "community.bin").write_bytes(b"cut short")
    run("data", "use", small_edition)
    assert not leftover.exists()
    assert {each["name"]: each["trouble"] for each in run("data", "list", "--json")} == {"small": None, "starter": None}
