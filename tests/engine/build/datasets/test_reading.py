import contextlib
import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from engine.build.datasets.detect import read_dataset
from engine.build.datasets.survey import read_survey
from engine.build.installed.active_library import ActiveLibrary
from engine.errors import MatineeError
from engine.progress import silent
from tests.support import damaged, examples, write_movielens

SHEET = "Critic,Amélie,Heat\n1,4.5,\n2,NA,3\n"
STARS = ((4.5, None), (None, 3.0))


def contents(source):
    found = read_dataset(source, silent)
    ratings = found.ratings
    columns = (ratings.starts, ratings.rows, ratings.half_stars, ratings.times)
    return [film.label for film in found.films], found.members, [column.tolist() for column in columns]


def test_a_zip_and_a_folder_without_links_hold_the_same(small_edition, tmp_path):
    packed = shutil.make_archive(tmp_path / "edition", "zip", tmp_path, "small")
    (small_edition / "links.csv").unlink()
    assert contents(small_edition) == contents(tmp_path / packed)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_the_1m_and_10m_editions_are_read_with_no_option(tmp_path, encoding):
    (tmp_path / "movies.dat").write_bytes(
        "1::Misérables, Les (1995)::Drama|Musical\n3::Up: A Tale (2009)::Children's\n".encode(encoding)
    )
    (tmp_path / "ratings.dat").write_text("7::3::4::978300760\n7::1::5::978300761\n")
    assert contents(tmp_path) == (
        ["Les Misérables (1995)", "Up: A Tale (2009)"],
        ["7"],
        [[0, 2], [0, 1], [10, 8], [978300761, 978300760]],
    )


def test_ratings_saved_by_a_spreadsheet_read_the_same(small_edition):
    clean, path = contents(small_edition), small_edition / "ratings.csv"
    header, *rows = path.read_text().replace(",", ";").replace(".", ",").splitlines()
    path.write_text("\n".join(["Ratings", header.upper(), ";;;", *reversed(rows), ""]), "utf-8-sig")
    assert contents(small_edition) == clean


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("ratings.csv", "userId,movieId,rating,timestamp\n1,1,4,5\n1,x,3,5\n", "line 3"),
        ("ratings.csv", "userId,movieId,rating,timestamp\n1,1,9,5\n", "rating of 9"),
        ("ratings.csv", "userId,movieId,rating,timestamp\n", "no ratings"),
        ("ratings.csv", "", "header"),
        ("movies.csv", "movieId,title,genres\n1,A,Drama\n1,B,Drama\n", "used twice"),
        ("movies.csv", "a,b\n1,2\n", "no header"),
        ("ratings.csv", None, "has no ratings.csv"),
    ],
)
def test_a_malformed_edition_names_the_cause(small_edition, name, text, cause):
    (small_edition / name).unlink() if text is None else (small_edition / name).write_text(text)
    with pytest.raises(MatineeError, match=cause):
        read_dataset(small_edition, silent)


def test_a_zip_with_a_path_outside_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
        archive.writestr("../movies.csv", "x")
    with pytest.raises(MatineeError, match="points outside"):
        read_dataset(tmp_path / "bad.zip", silent)


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode(),
        SHEET.encode("utf-16"),
        SHEET.encode("utf-8-sig"),
        SHEET.replace(",", ";").replace(".", ",").encode(),
        SHEET.replace(",", "\t").replace("\n", "\r\n").encode(),
        SHEET.replace("Heat", "Heat,Remarks").replace("NA,3", "NA,3,came late").encode(),
        f"Film club,,\n,,\n{SHEET},,\n".encode(),
        SHEET.replace(",", " , ").replace("Critic", "").replace("NA", "n/a").encode(),
    ],
)
def test_a_survey_sheet_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "sheet.csv").write_bytes(data)
    sheet = read_survey(tmp_path / "sheet.csv")
    assert (sheet.people, [film.title for film in sheet.films], sheet.stars) == (("1", "2"), ["Amélie", "Heat"], STARS)


def test_a_survey_in_another_encoding_is_asked_about_and_the_answer_is_remembered(run, refused, home, tmp_path):
    sheet = tmp_path / "club.csv"
    sheet.write_bytes("Имя,Брат,Сталкер\nАня,4,5\nБорис,3,\n".encode("cp1251"))
    assert "--encoding cp1251" in refused("data", "use", sheet)
    assert ActiveLibrary(home).open_dataset(sheet, encoding="cp1251").members == ["Аня", "Борис"]
    assert ActiveLibrary(home).open_dataset(sheet, encoding="cp1252").members == ["Àíÿ", "Áîðèñ"]
    run("data", "use", sheet, "--encoding", "cp1251")
    (ActiveLibrary(home).ready().folder / "community.bin").unlink()
    assert ActiveLibrary(home).open().members == ["Аня", "Борис"]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Timestamp,Amélie,Heat\n1/2/2026 20:15:03,4.5,\n1/2/2026 20:15:03,,3\n", ("1", "2")),
        (
            "Zeitstempel,Email,Your name,Rate these [Amélie],Rate these [Heat]\n"
            "2026/01/02 8:15:03 PM EST,aa@example.org,Ann,4.5,\n2026/01/02 8:17:00 PM EST,bb@example.org,Ben,Not seen,3\n",
            ("Ann", "Ben"),
        ),
    ],
)
def test_the_answers_to_a_form_are_a_survey(tmp_path, text, people):
    (tmp_path / "form.csv").write_text(text, "utf-8")
    sheet = read_survey(tmp_path / "form.csv")
    assert (sheet.people, [film.title for film in sheet.films], sheet.stars) == (people, ["Amélie", "Heat"], STARS)


def test_a_survey_workbook_is_read(tmp_path):
    book = Workbook()
    for row in (["Critic", 1917, "Heat"], [1, 4.5, None], [2, "NA", 3]):
        book.active.append(row)
    book.save(tmp_path / "sheet.xlsx")
    sheet = read_survey(tmp_path / "sheet.xlsx")
    assert (sheet.films[0].title, sheet.stars) == ("1917", STARS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,Heat\n1,8\n", "line 2, Heat: “8” is not a rating .* out of ten"),
        ("A,Heat\n1,3.2\n", "line 2, Heat: “3.2” is not a rating"),
        ("A,Heat\n1,3\n1,4\n", "2 times"),
        ("Alien,Heat\n4.5,3\n2,4\n", "ratings in its first column"),
        ("1,3\n2,4\n", "header"),
    ],
)
def test_a_malformed_survey_names_the_cause(tmp_path, text, cause):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(MatineeError, match=cause):
        read_survey(tmp_path / "sheet.csv")


@examples(300)
@given(st.data())
def test_a_damaged_data_set_gives_ratings_on_the_scale_or_a_message(tmp_path, data):
    if not (tmp_path / "set").exists():
        shutil.make_archive(tmp_path / "set", "zip", write_movielens(tmp_path / "set"))
        (tmp_path / "sheet.csv").write_text(SHEET, "utf-8")
    name = data.draw(st.sampled_from(["set/movies.csv", "set/links.csv", "set/ratings.csv", "set.zip", "sheet.csv"]))
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(data.draw(damaged(whole)))
    try:
        with contextlib.suppress(MatineeError):
            found = read_dataset(tmp_path / name.partition("/")[0], silent)
            assert set(found.ratings.half_stars.tolist()) <= set(range(1, 11))
            assert found.ratings.rows.max() < len(found.films)
    finally:
        (tmp_path / name).write_bytes(whole)
