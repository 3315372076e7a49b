import shutil

import pytest

from tests.support import write_movielens


@pytest.fixture
def films(tmp_path):
    folder = tmp_path / "My Films"
    folder.mkdir()
    for name in ("Heat (1995) cd1.avi", "Heat (1995) cd2.avi", "Psycho.avi", "Conclave (2024).mkv"):
        (folder / name).touch()
    return folder


def test_adding_showing_and_removing_a_folder(run, films):
    diary = run("export", "--format", "csv")
    assert "Added “my-films”: 1 film, 1 doubtful, 1 with no match." in run("source", "add", "folder", films)
    run("source", "rename", "my-films", "my films")
    assert "matinee source match 'my films' FILE" in run("source", "show", "my films")
    run("source", "rename", "my films", "nas")
    shown = run("source", "show", "nas", "--json")
    (heat,) = shown["films"]
    assert (heat["imdb"], heat["on"]) == ("tt0113277", ["nas"])
    assert heat["paths"] == [str(films / "Heat (1995) cd1.avi"), str(films / "Heat (1995) cd2.avi")]
    assert shown["unmatched"] == [str(films / "Psycho.avi"), str(films / "Conclave (2024).mkv")]
    assert "Psycho.avi  may be Psycho (1960) or Psycho (1998)" in run("source", "show", "nas")
    assert run("source", "remove", "NAS", "--json") == {"removed": "nas"}
    assert run("source", "list", "--json") == []
    assert run("export", "--format", "csv") == diary


def test_correcting_files(run, refused, films):
    run("source", "add", "folder", films, "--name", "nas")
    assert "could be 2 files" in refused("source", "match", "nas", ".avi", "--not-a-film")
    assert "Give one of" in refused("source", "match", "nas", "psycho")
    film = run("source", "match", "nas", films / "Psycho.avi", "--to", "psycho 1998", "--json")["film"]
    assert (film["year"], film["on"]) == (1998, ["nas"])
    run("source", "match", "nas", "heat", "--not-a-film")
    run("rate", "Conclave (2024)", 4, "--new")
    run("source", "refresh")
    shown = run("source", "show", "nas", "--json")
    assert [film["title"] for film in shown["films"]] == ["Conclave", "Psycho"]
    assert (shown["unmatched"], len(shown["not_films"])) == ([], 2)


def test_a_drive_that_is_not_connected(run, refused, films, tmp_path):
    assert "There is no folder" in refused("source", "add", "folder", tmp_path / "none")
    run("source", "add", "folder", films, "--name", "nas")
    shutil.rmtree(films)
    assert "Its last list, read just now, is still used." in refused("source", "refresh", "nas")
    (nas,) = run("source", "list", "--json")
    assert nas["film_count"] == 1
    assert "connect that" in nas["error"]
    assert "There are: nas." in refused("source", "show", "usb")


def test_a_new_library_matches_the_list_with_no_rescan(run, films, tmp_path):
    run("source", "add", "folder", films, "--name", "nas")
    shutil.rmtree(films)
    run(
        "data",
        "use",
        write_movielens(
            tmp_path / "newer", [(1, "Conclave (2024)", "Drama", 20215234), (2, "Up (2009)", "Drama", 1049413)]
        ),
    )
    assert run("show", "conclave", "--json")["on"] == ["nas"]


def test_titles_in_other_languages_are_tried_when_they_arrive(run, films, tmp_path):
    for name in ("Fourmiz (1998).mkv", "Les Dents de la mer.avi"):
        (films / name).touch()
    run("source", "add", "folder", films, "--name", "nas")
    (tmp_path / "facts.jsonl").write_text(
        '{"imdb": "tt0120587", "other_titles": ["Fourmiz"]}\n{"imdb": "tt0073195", "other_titles": ["Les Dents de la mer"]}\n'
    )
    run("data", "use", tmp_path / "facts.jsonl")
    assert [film["title"] for film in run("source", "show", "nas", "--json")["films"]] == ["Antz", "Heat", "Jaws"]
