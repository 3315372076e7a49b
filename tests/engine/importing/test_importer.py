import csv
import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from engine import tables
from engine.errors import AmbiguousFileError, MatineeError
from engine.exporting import letterboxd_files
from engine.exporting.exporter import export
from engine.importing.batch import SkipKind
from engine.importing.mapping import Meaning
from engine.profiles.viewing import Viewing
from tests.engine.importing.test_cases import DIARY, IMDB, RATINGS, WATCHED, days
from tests.engine.profiles.strategies import apply_edit, edits
from tests.support import bring, damaged, examples, exported, films, unsaved

SHEET = "Title,Year,Rating,Date,Note\nAmélie,2001,4.5,2024-01-31,Très bien\nHeat,1995,3,2024-02-03,\n"
SAMPLES = {
    "mine.csv": SHEET,
    "diary.csv": DIARY + '2020-01-11,Heat,1995,https://boxd.it/e1,4,Yes,"a, b",2020-01-10\n',
    "imdb.csv": IMDB + "tt0113277,8,2016-03-05,Heat,movie,1995\n",
    "list.csv": "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2020-01-01,Best,,u,Why\n\nPosition,Name,Year,URL,Description\n1,Heat,1995,https://boxd.it/f1,Top\n2,Alien,1979,https://boxd.it/f3,\n",
    "tmdb.csv": "TMDb ID,IMDb ID,Type,Name,Release Date,Rating,Your Rating,Date Rated\n949,,movie,Heat,1995-12-15T00:00:00Z,7.9,6.0,2020-07-07T12:18:17Z\n",
    "movielens.csv": "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n6,113277,949,2.5,3.8,Heat (1995)\n",
    "criticker.csv": 'Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n85,"Heat",1995,"Jun 21 2014, 22:06","Good",u,tt0113277\n',
    "trakt.json": '[{"rated_at":"2020-01-01T12:00:00.000Z","rating":7,"type":"movie","movie":{"title":"Heat","year":1995,"ids":{"tmdb":949}}}]',
}


@pytest.mark.parametrize(
    ("name", "stars"),
    [("diary.csv", 4), ("tmdb.csv", 3), ("movielens.csv", 2.5), ("criticker.csv", 4.5), ("trakt.json", 3.5)],
)
def test_each_service_gives_the_persons_own_score(me, tmp_path, name, stars):
    bring(me, tmp_path / name, SAMPLES[name])
    assert (films(me)["Heat"]["stars"], films(me)["Heat"]["movielens"]) == (stars, 6)


def test_a_list_keeps_its_name_order_and_notes(me, tmp_path):
    bring(me, tmp_path / "list.csv", SAMPLES["list.csv"])
    assert exported(me)["lists"] == [{"name": "Best", "description": "Why", "ranked": False}]
    assert [(film["lists"], film["seen"]) for film in exported(me)["films"]] == [
        ([{"name": "Best", "position": 1, "note": "Top"}], False),
        ([{"name": "Best", "position": 2, "note": ""}], False),
    ]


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
    assert (now["Heat"]["stars"], days(now["Heat"]), now["Fargo"]["stars"], now["Alien"]["stars"]) == (
        1,
        ["2022-01-10"],
        4,
        None,
    )
    assert [(each["note"], each["stars"]) for each in now["Alien"]["viewings"]] == [("mine", 4)]
    assert "Casino" not in now


@pytest.mark.parametrize("order", [1, -1])
def test_two_services_records_of_one_film_end_as_one(me, tmp_path, order):
    files = {
        "diary.csv": DIARY + "2024-12-02,Conclave,2024,https://boxd.it/e1,3,,cinema,2024-12-01\n",
        "imdb.csv": IMDB + "tt20215234,9,2025-03-05,Conclave,Movie,2024\n",
        "mine.csv": "Film,Year,Watched on,Notes\nconclave,2024,1 Dec 2024,Smoke\n",
    }
    for name in list(files)[::order]:
        bring(me, tmp_path / name, files[name])
    ((film,), (viewing,)) = exported(me)["films"], exported(me)["films"][0]["viewings"]
    assert (film["stars"], film["imdb"], viewing["note"], viewing["tags"]) == (4.5, "tt20215234", "Smoke", ["cinema"])


def test_namesakes_with_different_addresses_stay_apart(me, tmp_path):
    bring(
        me,
        tmp_path / "watched.csv",
        WATCHED + "2025-01-01,Dracula,2025,https://boxd.it/a\n2025-01-01,Dracula,2025,https://boxd.it/A\n",
    )
    assert len(exported(me)["films"]) == 2


def workbook():
    book, data = Workbook(), io.BytesIO()
    for row in (
        ["My films"],
        [],
        SHEET.split("\n")[0].split(","),
        ["Amélie", 2001, 4.5, datetime(2024, 1, 31), "Très bien"],
        ["Heat", 1995.0, 3, datetime(2024, 2, 3)],
    ):
        book.active.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.replace(",", ";").replace("4.5", "4,5"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace("4.5", "４．５").replace("2001", "２００１").replace("2024-01-31", "２０２４／０１／３１"),
        SHEET.replace("Title,Year,Rating", " TITLE , year,My  Rating"),
        f"Films,,,,\n,,,,\n{SHEET}\n,,,,\n",
        SHEET.replace("2024-01-31", "31/01/2024").replace("2024-02-03", "3/2/24"),
        SHEET.replace("2024-01-31", "1/31/2024").replace("2024-02-03", "2/3/2024"),
        SHEET.replace("2024-01-31", '"Jan 31, 2024"').replace("2024-02-03", "45325"),
        workbook(),
    ],
    ids=range(10),
)
def test_a_sheet_gives_the_same_result_however_it_was_saved(me, starter, tmp_path, saved):
    clean = unsaved(starter)
    bring(clean, tmp_path / "mine.csv", SHEET)
    bring(me, tmp_path / "mine.csv", saved)
    ours, theirs = exported(me), exported(clean)
    for each in (ours, theirs):
        # The fingerprint of the file's bytes.
        each["imported"] = [memory for memory in each["imported"] if "content" not in memory[0]]
    assert ours == theirs


@pytest.mark.parametrize(
    ("name", "text", "answer", "outcome"),
    [
        (
            "mine.csv",
            "Title,Year,Date\nHeat,1995,01/02/2024\n",
            {"dates": "month-first"},
            lambda film: days(film) == ["2024-01-02"],
        ),
        (
            "mine.csv",
            "Title,Year,Rating\nHeat,1995,3\nAlien,1979,4\nFargo,1996,7\n",
            {"scale": "10"},
            lambda film: film["stars"] == 1.5,
        ),
        (
            "export.csv",
            WATCHED + "2020-01-11,Heat,1995,u\n",
            {"kind": "watchlist"},
            lambda film: film["watchlist"] and not film["seen"],
        ),
        (
            "criticker.csv",
            SAMPLES["criticker.csv"].replace("85,", "8,"),
            {"scale": "100"},
            lambda film: film["stars"] == 0.5,
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(me, tmp_path, name, text, answer, outcome):
    with pytest.raises(AmbiguousFileError, match=f"--{next(iter(answer))} "):
        bring(me, tmp_path / name, text)
    assert not films(me)
    bring(me, tmp_path / name, **answer)
    assert outcome(films(me)["Heat"])


@pytest.mark.parametrize(
    ("header", "score"),
    [("Rating", "8"), ("Rating", "80"), ("Rating", "8/10"), ("Rating", "★★★★"), ("Score (out of 5)", "4")],
)
def test_a_clear_scale_needs_no_question(me, tmp_path, header, score):
    bring(me, tmp_path / "mine.csv", f"Title,Year,{header}\nHeat,1995,{score}\n")
    assert films(me)["Heat"]["stars"] == 4


def test_only_a_row_with_no_title_is_skipped_and_odd_cells_go_into_the_note(me, tmp_path):
    text = 'Title,Year,Rating,Date\nHeat,1995,great,\n"Alien,1979,4,\nFargo,1996,3,someday\n,1990,3,\nCasino,1995,4,,5\nJaws,1975,5,\n'
    report = bring(me, tmp_path / "mine.csv", text)
    assert [(each.location.line, each.reason) for each in report.skipped] == [(5, "it has no title")]
    assert [each.location.line for each in report.odd_cells] == [2, 4, 6]
    assert {title: [each["note"] for each in film["viewings"]] for title, film in films(me).items()} == {
        "Heat": ["Rating: great"],
        "Alien": [],
        "Fargo": ["Seen: someday"],
        "Casino": ["Also: 5"],
        "Jaws": [],
    }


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
def test_what_is_no_history_is_refused_and_changes_nothing(me, tmp_path, name, content, cause):
    with pytest.raises(MatineeError, match=cause):
        bring(me, tmp_path / name, content())
    assert me.profile.next_change() is None


@examples(300)
@given(st.data())
def test_a_damaged_file_gives_a_result_that_can_be_read_back_or_a_message(starter, tmp_path, data):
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


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=30))
def test_any_note_is_read_as_written(starter, tmp_path, note):
    text, me = io.StringIO(), unsaved(starter)
    csv.writer(text).writerows([["Title", "Year", "Note"], ["Heat", 1995, f"x{note}"]])
    bring(me, tmp_path / "mine.csv", text.getvalue().encode("utf-8-sig"))
    assert films(me)["Heat"]["viewings"][0]["note"] == f"x{note}"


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Title,Year,Rating,My Rating\nHeat,1995,8.3,2", {"stars": 2}),
        ("Title,Year,Rating,Score\nHeat,1995,R,4", {"stars": 4}),
        ("Titre;Année;Note\nHeat;1995;8", {"stars": 4, "viewings": []}),
        ("Title,Yr,Rating (out of 4)\nHeat,1995,3", {"stars": 4, "movielens": 6}),
        ("Title,Year,Watched\nAlien,1979,✓\nHeat,1995,", {"seen": False, "watchlist": True}),
        ("Title,Year,Rating,Watched\nHeat,1995,0,no\nAlien,1979,8,yes", {"stars": None, "watchlist": True}),
        ("Title,Year,Status,Rating (1-4)\nHeat,1995,Owned,4", {"stars": 5, "watchlist": False}),
        ("Title,Date\nHeat,1995", {"movielens": 6, "viewings": []}),
        ("Title,Year,Status\nHeat,1995,to watch", {"seen": False, "watchlist": True}),
        ("Heat (1995)\nParis, Texas (1984)", {"seen": True, "movielens": 6}),
    ],
)
def test_columns_mean_what_their_owner_meant(me, tmp_path, text, expected):
    assert not bring(me, tmp_path / "mine.csv", text).skipped
    assert films(me)["Heat"].items() >= expected.items()


@pytest.mark.parametrize(
    ("text", "day", "note"),
    [
        ("Title,Year,Date,Watched Date,Comments,Review\nHeat,1995,1995-12-15,2020-01-05,a,b", "2020-01-05", "a\n\nb"),
        ("Title,Year,Date\nHeat,1995,summer 2019", None, "Seen: summer 2019"),
        ("Title,Year,Note\nHeat,1995,✓\nAlien,1979,✓", None, "✓"),
    ],
)
def test_no_date_or_note_is_dropped(me, tmp_path, text, day, note):
    bring(me, tmp_path / "favourites.csv", text)
    assert [(each["date"], each["note"]) for each in films(me)["Heat"]["viewings"]] == [(day, note)]


@pytest.mark.parametrize("when", ["2020-01-05; 2021-03-04", "2020-01-05 - 2020-01-07", "2060-01-01"])
def test_no_date_is_invented(me, tmp_path, when):
    bring(me, tmp_path / "mine.csv", f"Title,Year,Date,Note\nHeat,1995,{when},x")
    assert [(each["date"], each["note"]) for each in films(me)["Heat"]["viewings"]] == [(None, f"x\n\nSeen: {when}")]


def test_a_second_sheet_erases_nothing_of_the_first(me, tmp_path):
    first = "Title,Year,Date,Rating,Tags,Note\nHeat,1995,2020-01-05,4,t,first\nJaws,1975,2020-01-06,3,,"
    bring(me, tmp_path / "one.csv", first)
    bring(me, tmp_path / "two.csv", "Title,Year,Date,Note\nHeat,1995,2020-01-05,second")
    assert [(each["stars"], each["tags"], each["note"]) for each in films(me)["Heat"]["viewings"]] == [
        (4, ["t"], "first\n\nsecond")
    ]


def test_the_exact_year_gets_the_film_and_a_namesake_waits(me, tmp_path):
    report = bring(me, tmp_path / "mine.csv", "Title,Year,Rating\nSherlock Holmes,2010,1\nSherlock Holmes,2009,4")
    assert {film["year"]: (film["stars"], bool(film["movielens"])) for film in exported(me)["films"]} == {
        2009: (4, True),
        2010: (1, False),
    }
    assert [film.year for film in report.doubtful] == [2010]


def test_services_that_differ_by_a_year_still_end_as_one_film(me, tmp_path):
    bring(me, tmp_path / "watched.csv", WATCHED + "2024-01-01,Sing Sing,2023,https://boxd.it/s")
    bring(me, tmp_path / "imdb.csv", IMDB + "tt28479262,8,2025-01-01,Sing Sing,Movie,2024")
    assert [(film["stars"], film["imdb"]) for film in exported(me)["films"]] == [(4, "tt28479262")]


def test_a_sheet_without_years_waits_is_not_recommended_and_is_accepted_at_once(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Rating\nPulp Fiction,5\nThe Matrix,4\nHamlet,3\n")
    assert len(run("import", tmp_path / "mine.csv", "--json")["to_review"]) == 3
    assert "Pulp Fiction" not in run("recommend", "--method", "baseline", "-n", 50)
    assert "your own film" in run("rate", "the matrix", 3)
    assert [film["title"] for film in run("review", "--accept-clear", "--json")] == ["Hamlet"]
    assert [(film["year"], film["stars"]) for film in run("export", "--json")["films"]] == [
        (1994, 5),
        (1999, 3),
        (None, 3),
    ]


def test_a_film_leaves_the_watchlist_when_a_newer_export_has_it_logged(me, tmp_path):
    bring(me, tmp_path / "watchlist.csv", WATCHED + "2020-01-01,Heat,1995,https://boxd.it/f1")
    bring(me, tmp_path / "diary.csv", SAMPLES["diary.csv"])
    assert not films(me)["Heat"]["watchlist"]


def test_a_dated_row_is_a_viewing_unless_its_status_says_no(me, files, tmp_path):
    bring(me, files / "status.csv")
    assert [len(film["viewings"]) for film in films(me).values()] == [1] * 5
    rows = "Casino,1995,2024-01-01,Cinema\nSpeed,1994,,Seen twice\nBabe,1995,2024-01-01,Not watched\nRocky,1976,,To rewatch"
    bring(me, tmp_path / "more.csv", "Title,Year,Date,Status\n" + rows, statuses=(("*", Meaning.BY_DATE),))
    assert [title for title, film in films(me).items() if not film["seen"]] == ["Babe", "Rocky"]


def test_short_years_that_may_come_first_are_a_question(run, refused, files):
    assert "--dates year-first" in refused("import", files / "year-first.csv")
    run("import", files / "year-first.csv", "--dates", "year-first")
    assert [days(film) for film in run("export", "--json")["films"]] == [["2024-03-15"], ["2023-11-05"]]


def test_trakts_lists_are_lists_whatever_their_names(me, tmp_path):
    item = '[{"listed_at":"2020-01-01T12:00:00.000Z","type":"movie","movie":{"title":"Heat","year":1995}}]'
    (tmp_path / "trakt/lists").mkdir(parents=True)
    for name in ("lists-list-43-dads-favorites", "lists-list-44-halloween-watchlist-2019", "lists/list-45-worst-ever"):
        (tmp_path / f"trakt/{name}.json").write_text(item)
    index = [{"name": "Dad's favorites", "ids": {"trakt": 43}}, {"name": "Halloween 2019", "ids": {"trakt": 44}}]
    (tmp_path / "trakt/lists-lists.json").write_text(json.dumps(index))
    assert not bring(me, tmp_path / "trakt").remarks
    heat = films(me)["Heat"]
    assert {each["name"] for each in heat["lists"]} == {"Dad's favorites", "Halloween 2019", "worst-ever"}
    assert not (heat["liked"] or heat["watchlist"])


@pytest.mark.parametrize(("both_in_the_second", "count"), [(False, 1), (True, 2)])
def test_a_film_whose_imdb_id_was_replaced_stays_one(me, tmp_path, both_in_the_second, count):
    header = IMDB.strip() + ",Runtime (mins),Directors\n"
    old, new = (
        f"{film},movie,2021,120,A Director\n"
        for film in ("tt90001,9,2022-09-22,Turisti", "tt90002,9,2022-09-22,Turist")
    )
    bring(me, tmp_path / "old.csv", header + old)
    bring(me, tmp_path / "new.csv", header + new + (old if both_in_the_second else ""))
    bring(me, tmp_path / "old.csv")
    assert [film["imdb"] for film in exported(me)["films"]] == ["tt0090001", "tt0090002"][-count:]


def test_an_encoding_is_only_for_the_files_that_need_it(me, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all/one.csv").write_bytes("Title,Year,Note\nHeat,1995,café".encode("cp1252"))
    (tmp_path / "all/two.csv").write_bytes("Title,Year,Note\nFargo,1996,café".encode())
    bring(me, tmp_path / "all", encoding="cp1252")
    assert [film["viewings"][0]["note"] for film in films(me).values()] == ["café", "café"]


def test_a_row_of_averages_is_no_film_and_a_nul_is_named(me, tmp_path):
    assert len(bring(me, tmp_path / "mine.csv", SHEET + "Average,,3.75,,\n").skipped) == 1
    with pytest.raises(MatineeError, match="line 3 has a NUL"):
        bring(me, tmp_path / "mine.csv", SHEET.replace("Heat", "Heat\0"))


@pytest.mark.parametrize(
    ("status", "is_seen"),
    [
        *((each, None) for each in ("Not a rewatch", "Want to rewatch", "Not great", "Hard to watch", "Dropped")),
        ("Watched on a plane", True),
        *((each, False) for each in ("Not yet", "Haven't seen it", "To do", "On my list")),
    ],
)
def test_a_status_that_is_not_plainly_yes_or_no_is_a_question(me, take, status, is_seen):
    text = f"Title,Year,Date,Note,Status\nHeat,1995,2024-03-15,hm,{status}\nJaws,1975,2070-01-01,,Out soon\n"
    if is_seen is None:
        with pytest.raises(AmbiguousFileError, match=status.lower()):
            take("log.csv", text, status="out soon=by-date")
    take("log.csv", text, status="*=by-date")
    heat = films(me)["Heat"]
    assert (days(heat), heat["watchlist"]) == (([], True) if is_seen is False else (["2024-03-15"], False))
    assert films(me)["Jaws"]["watchlist"]
