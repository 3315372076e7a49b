import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sources.adapter import Item
from engine.sources.folder import walk
from engine.sources.folder.names import readings
from engine.sources.folder.nfo import read_nfo
from engine.sources.matching import match_item
from tests.benchmarks.folder_matching import score
from tests.support import ROOT

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX names, links and permissions")
HEAT = "Heat (1995)"


@pytest.fixture
def found(context, tmp_path):
    """Refresh a source. Gives the film of each item, or None, by its parts' paths."""

    def refresh(source):
        contents = context.session.source_contents(context.sources.refresh(source))
        return {
            " + ".join(Path(path).relative_to(tmp_path / "nas").as_posix() for path in entry.item.paths): (
                (film := contents.film(entry)) and film.label
            )
            for entries in contents.by_outcome.values()
            for entry in entries
        }

    return refresh


@pytest.mark.parametrize(
    "path",
    [
        "Heat.1995.1080p.BluRay.x264-GROUP.mkv",
        "Heat (1995)/a8f3c9e1.mkv",
        "HEAT_1995/VIDEO_TS/VIDEO_TS.IFO",
        "Heat (1995)/BDMV/index.bdmv",
        "1995/Heat.MKV",
        "1995.Heat.720p.mkv",
        "Mann - 1995 - Heat.mkv",
        "017 Heat (1995).mkv",
        "Fuego contra fuego AKA Heat (1995).mkv",
        "Heat.Criterion.1995.1080p.mkv",
        "Heat Redux (1995).mkv",
        "Mann E05 - Heat (1995).mkv",
        "Heat (1995)/DVD/VIDEO_TS/VIDEO_TS.IFO",
        "Fargo (1996) {imdb-tt0113277}.mkv",
        "Something [tmdbid-949]/film.mkv",
        "Fargo (1996)/Heat (1995).mkv",
        "--Heat (1995) [bold] 'x' $(y).mkv",
    ],
)
def test_ways_to_name_a_film(add_folder, found, path):
    assert found(add_folder(path)) == {path: HEAT}


@pytest.mark.parametrize(
    "path",
    [
        "The Lion King (US 2019).mkv",
        "2019 The Lion King.mkv",
        "2019 - The Lion King/The Lion King.mkv",
        "The.Lion.King.AKA.Le.Roi.Lion.2019.mkv",
        "2012 - Unlisted.mkv",
        "2012 Unlisted.mkv",
        "Unlisted - The Final Cut (2004).mkv",
    ],
)
def test_a_film_that_the_catalogue_lacks_is_not_taken_for_another(add_folder, found, path):
    assert found(add_folder(path)) == {path: None}


def test_a_messy_folder(starter):
    results = list(score(starter.library, ROOT / "tests/fixtures/messy-folder.tsv"))
    assert [line["path"] for _, outcome, line, _ in results if outcome in ("wrong", "skipped")] == []
    assert sum(outcome == "right" for _, outcome, _, _ in results) >= 78


def test_real_folders(starter, shared):
    results = [each for listing in (shared / "sources/paths").glob("*.tsv") for each in score(starter.library, listing)]
    known = [outcome for group, outcome, _, _ in results if group == "known"]
    assert known.count("right") >= 0.95 * len(known) > 300
    assert sum(outcome == "wrong" for _, outcome, _, _ in results) <= 0.01 * len(known)


def test_extras_samples_and_episodes_are_skipped(add_folder, found):
    films = {"Heat (1995)/Heat (1995).mkv": HEAT, "Shorts/The Wrong Trousers (1993).mkv": "Wallace & Gromit: The Wrong Trousers (1993)"}  # fmt: skip
    beside_the_film = (
        "Heat (1995)-trailer.mp4", "Heat Trailer 2.mp4", "sample.mkv", "grp-heat-sample.mkv", "Pacino-interview.mkv",
        "Extras/Casino (1995).mkv", "Shorts/Casino (1995).mkv", "Sample/heat.mkv", "._Heat (1995).mkv", "Heat (1995).srt",
    )  # fmt: skip
    elsewhere = (
        "Fargo.S01E01.2014.mkv", "Fargo 1x02.mkv", "Fargo/Season 1/Pilot.mkv", "Westworld/tvshow.nfo", "Westworld/Westworld.mkv",
        "[Subs] Trigun - 03 [720p].mkv", "@eaDir/Casino (1995).mkv", ".Trash/Casino (1995).mkv",
        "Westworld E01.mkv", "Fargo.Ep02.1080p.mkv",
    )  # fmt: skip
    assert found(add_folder(*films, *(f"Heat (1995)/{name}" for name in beside_the_film), *elsewhere)) == films


@pytest.mark.parametrize(
    "parts",
    [
        [f"Heat (1995) - cd{number}.avi" for number in range(1, 12)],
        ["Heat (1995) Part 1.avi", "Heat (1995) Part 2.avi"],
        ["Heat (1995)/Heat Part 1.avi", "Heat (1995)/Heat Part 2.avi"],
        ["Heat (1995)/CD1/x-a.avi", "Heat (1995)/CD2/x-b.avi"],
        ["HEAT_1995_DISC1/VIDEO_TS/VIDEO_TS.IFO", "HEAT_1995_DISC2/VIDEO_TS/VIDEO_TS.IFO"],
    ],
)
def test_parts_are_one_film_in_order(add_folder, found, parts):
    assert found(add_folder(*reversed(parts))) == {" + ".join(parts): HEAT}


def test_a_folders_id_is_for_each_version_of_its_film_and_no_other_film(add_folder, found):
    folder = "Hitze (1995) {imdb-tt0113277}"
    films = {
        f"{folder}/Hitze (1995) - 4K.mkv": HEAT,
        f"{folder}/Hitze (1995) - DVD.mkv": HEAT,
        f"{folder}/Clip.mkv": None,
    }
    assert found(add_folder(*films)) == films


def test_the_largest_of_a_rippers_files_is_the_film(add_folder, found, tmp_path):
    films = {"Heat (1995)/title_t00.mkv": None, "Heat (1995)/title_t01.mkv": HEAT, "Heat (1995)/Notes.mkv": None}
    source = add_folder(*films)
    (tmp_path / "nas/Heat (1995)/title_t01.mkv").write_bytes(b"the film")
    assert found(source) == films


def test_a_part_in_a_title_is_its_own_film(add_folder, found):
    films = {"Che Part 1 (2008).mkv": "Che: Part One (2008)", "Che Part 2 (2008).mkv": "Che: Part Two (2008)"}
    assert found(add_folder(*films)) == films


def test_a_name_without_a_year_matches_only_a_clear_film(add_folder, found):
    films = {
        "Pulp Fiction.avi": "Pulp Fiction (1994)",
        "Die Hard 2023-01-14 21-00.ts": "Die Hard (1988)",
        "Groundhog Day/grp-ghd.avi": "Groundhog Day (1993)",
        "The Italian Job.avi": None,
        "Kids/school play.mp4": None,
    }
    assert found(add_folder(*films)) == films


@pytest.mark.parametrize(
    "text",
    [
        b'<movie><title>Hitze</title><uniqueid type="imdb">tt0113277</uniqueid></movie>',
        b"\n<?xml version='1.0'?><movie><actor><tmdbid>275</tmdbid></actor><tmdbid>949</tmdbid></movie>",
        b"<movie><title>Heat</title><year>1995</year><id>275</id></movie>",
        b"<movie><title>Hitze</title></movie>\nhttps://www.imdb.com/title/tt0113277/",
        b"<movie><title>Cops & robbers \xe9</title><id>tt0113277</id></movie>",
        b"\xdb\xdb\xb2 RELEASE \xb2\xdb\r\n http://imdb.com/title/tt0113277 \r\n",
        "https://www.themoviedb.org/movie/949-heat".encode("utf-16"),
        "<movie><id>tt0113277</id></movie>".encode("utf-16"),
    ],
)
def test_an_nfo_file_comes_before_the_name(add_folder, found, tmp_path, text):
    source = add_folder("Film/Fargo (1996).mkv", "Film/movie.nfo")
    (tmp_path / "nas/Film/movie.nfo").write_bytes(text)
    assert found(source) == {"Film/Fargo (1996).mkv": HEAT}


def test_an_nfo_file_describes_only_its_own_film(add_folder, found, tmp_path):
    source = add_folder("a.mkv", "Fargo (1996).mkv", "pilot.mkv")
    (tmp_path / "nas/a.nfo").write_text("imdb.com/title/tt0113277")
    (tmp_path / "nas/pilot.nfo").write_text("<episodedetails><title>Pilot</title></episodedetails>")
    assert found(source) == {"a.mkv": HEAT, "Fargo (1996).mkv": "Fargo (1996)"}


def test_real_nfo_files(shared):
    films = {path.stem: read_nfo(path) for path in (shared / "sources/nfo").iterdir()}
    assert {name: (film.imdb, film.tmdb) for name, film in films.items()} == {
        "Fanart": (None, None), "Imdb": (944947, None), "Justice-League": (974015, 141052), "Lilo-Stitch": (None, None),
        "Radarr": (4154796, 583689), "Tmdb": (None, 30287),
    }  # fmt: skip


@posix_only
def test_links_are_followed_and_loops_are_reported(add_folder, found, context, tmp_path):
    source, root = add_folder("a/Heat (1995).mkv"), tmp_path / "nas"
    (tmp_path / "usb").mkdir()
    (tmp_path / "usb/Fargo (1996).mkv").touch()
    for link, target in {"a/up": "..", "self": "self", "again": "a", "usb": "../usb", "gone.mkv": "none"}.items():
        (root / link).symlink_to(target)
    films = {"a/Heat (1995).mkv": HEAT, "usb/Fargo (1996).mkv": "Fargo (1996)"}
    assert found(source) == films
    problems = context.sources.named("nas").problems
    assert [sum(str(root / link) in each for each in problems) for link in ("a/up", "self", "again", "gone")] == [1] * 4
    (tmp_path / "usb").rename(tmp_path / "unplugged")
    assert found(source) == films


@posix_only
def test_an_unreadable_folder_is_passed_over_and_reported(add_folder, found, context, tmp_path):
    if os.geteuid() == 0:
        pytest.skip("root can read any folder")
    source = add_folder("Heat (1995).mkv")
    (tmp_path / "nas/locked").mkdir(0)
    assert found(source) == {"Heat (1995).mkv": HEAT}
    assert "locked: Permission denied" in context.sources.named("nas").problems[0]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_unicode_keeps_its_bytes(add_folder, context):
    add_folder(os.fsdecode(b"caf\xe9/Heat (1995) \xff.mkv"))
    (copy,) = context.session.availability.copies(context.session.film_named(HEAT))
    assert Path(copy.item.paths[0]).exists()


def test_an_empty_mount_point_keeps_the_last_list(add_folder, found, context, tmp_path):
    source = add_folder("Heat (1995).mkv")
    (tmp_path / "nas/Heat (1995).mkv").unlink()
    assert found(source) == {"Heat (1995).mkv": HEAT}
    assert "has no films now" in context.sources.named("nas").failure
    (tmp_path / "nas/Fargo (1996).mkv").touch()
    assert found(source) == {"Fargo (1996).mkv": "Fargo (1996)"}
    assert context.sources.named("nas").failure == ""


def test_a_rescan_reads_only_new_names_and_writes_nothing(add_folder, context, tmp_path):
    source = add_folder("Heat (1995).mkv", "Heat (1995).nfo")
    before = {path: path.stat().st_mtime_ns for path in [tmp_path / "nas", *(tmp_path / "nas").rglob("*")]}
    steps = []
    context.sources.refresh(source, lambda step, done: steps.append(step))
    assert "Matching films" not in steps
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_a_folder_past_the_limit_is_refused(add_folder, monkeypatch):
    monkeypatch.setattr(walk, "MOST_VIDEOS", 2)
    assert "more than 2 videos" in add_folder("a.mkv", "b.mkv", "c.mkv").error


PIECES = (*"()[]{._ ²~\n\udcff", "Heat", "1995", " - ", "720p", "S01", "E", "x264", "cd1", "tt0113277", "www.", "French", "映画", "1-")  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_name_can_be_read_and_matched(starter, name):
    for film in readings(name):
        assert film.title.encode()
        entry = match_item(starter.library.catalogue, Item("key", film))
        assert entry.row is None or not entry.candidates
