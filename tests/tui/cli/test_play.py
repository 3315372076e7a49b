"""`matinee play`, with a real mpv."""

import os
import shutil
import sys
import webbrowser
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner, _NamedTextIOWrapper

from engine.catalogue.film import Film
from tests.engine.build.server import serving
from tests.support import add_source
from tui.cli.root import matinee

HEAT = Film("Heat", 1995)
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names or signals")


@pytest.fixture
def viewings(run):
    return lambda *more: [(each["title"], each["stars"]) for each in run("diary", "list", "--json", *more)]


@pytest.fixture
def at_a_terminal(monkeypatch):
    """Run a command with these answers typed at it, and return everything that it prints."""

    def invoke(*words, answers):
        with monkeypatch.context() as patched:
            patched.setattr(_NamedTextIOWrapper, "isatty", lambda stream: stream.name == "<stdin>")
            result = CliRunner().invoke(matinee, words, input=answers, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return invoke


@pytest.mark.parametrize("options", ["--untimed", "--speed=100"])
def test_a_finished_film_is_logged_once_with_no_question(cinema, run, viewings, options):
    cinema.use_mpv(options)
    run("watchlist", "add", "heat")
    played = run("play", "heat", "--json")
    assert (played["date"], played["source"], played["watchlist"]) == (date.today().isoformat(), "nas", False)
    assert "already in your diary" in run("play", "heat")
    assert viewings() == [("Heat", None)]
    assert not list(Path(os.environ["MATINEE_HOME"], "playing").iterdir())


def test_stars_are_asked_for_and_one_undo_removes_everything(cinema, run, viewings, at_a_terminal):
    assert "“9” is not a rating" in at_a_terminal("play", "heat", answers="9\n4.5\n")
    assert viewings() == [("Heat", 4.5)]
    assert "Logged Heat" in run("undo")
    assert (viewings(), run("show", "heat", "--json")["stars"]) == ([], None)
    run("redo")
    assert (viewings(), run("show", "heat", "--json")["stars"]) == ([("Heat", 4.5)], 4.5)


@pytest.mark.parametrize(
    ("options", "commands"),
    [
        ("--speed=100", [(5, "seek 97 absolute")]),
        ("--untimed --start=95%", []),
        ("--untimed --start=100%", []),
        ("--speed=100 --start=88", [(99, "seek 85 absolute")] * 9),
        ("--untimed --start=70 --ab-loop-a=70 --ab-loop-b=95 --ab-loop-count=5", []),
    ],
)
def test_skipping_to_the_end_or_repeating_a_scene_logs_nothing(cinema, viewings, at_a_terminal, options, commands):
    cinema.use_mpv(options, at=commands)
    assert "not logged yet" in at_a_terminal("play", "heat", answers="")
    assert viewings() == []


def test_sittings_add_up_and_each_resumes(cinema, run, viewings):
    cinema.use_mpv("--untimed --length=35")
    assert "It resumes at 0:00:34" in run("play", "heat")
    run("profile", "rename", "default", "Ann")
    assert run("play", "heat", "--json")["played"] == pytest.approx(0.7, abs=0.03)
    assert viewings() == []
    assert "Logged Heat" in run("play", "heat")


def test_a_film_that_was_logged_another_way_starts_again(cinema, run):
    cinema.use_mpv("--untimed --length=60")
    run("play", "heat")
    run("log", "heat", "--date", "yesterday")
    assert run("play", "heat", "--json")["played"] == pytest.approx(0.6, abs=0.03)


def test_progress_is_each_persons_own(cinema, run, viewings):
    cinema.use_mpv("--untimed --length=60")
    run("guest", "add", "Sam")
    run("play", "heat")
    assert run("play", "heat", "--profile", "Sam", "--json")["date"] is None
    assert "for default, Sam" in run("play", "heat", "--with", "Sam")
    assert viewings() == viewings("--profile", "Sam") == [("Heat", None)]


@unix_only
def test_progress_survives_mpv_being_killed(cinema, run):
    cinema.use_mpv(at=[(60, "run kill -9 ${pid}")])
    assert run("play", "heat", "--json")["played"] == pytest.approx(0.6, abs=0.03)
    cinema.use_mpv("--untimed --length=70")
    assert "Logged Heat" in run("play", "heat")


def test_a_film_in_two_parts_resumes_in_the_second(cinema, run, viewings, tiny_film):
    parts = [str(shutil.copy(tiny_film, cinema.folder / name)) for name in ("cd1.mkv", "cd2.mkv")]
    cinema.list_as(HEAT, *parts)
    cinema.use_mpv(at=[(99, "playlist-next"), (50, "quit")])
    assert "It resumes at 0:02:" in run("play", "heat")
    cinema.use_mpv("--untimed --length=50")
    assert "Logged Heat" in run("play", "heat")
    assert viewings() == [("Heat", None)]


@pytest.mark.parametrize(
    "name", ["--version Fargo (1996).mkv", "-é & %PATH%, $(x) [1].mkv", pytest.param('It\'s "a"\n.mkv', marks=unix_only),
             pytest.param("caf\udce9.mkv", marks=pytest.mark.skipif(sys.platform != "linux", reason="not Unicode"))]
)  # fmt: skip
def test_any_file_name_plays(cinema, run, tiny_film, monkeypatch, name):
    monkeypatch.chdir(cinema.folder)
    shutil.copy(tiny_film, name)
    cinema.list_as(HEAT, name)
    assert "Logged Heat" in run("play", "heat")


def test_a_strm_files_address_plays_and_resumes_and_is_in_no_argument(cinema, run, tiny_film, monkeypatch):
    with serving(monkeypatch, ["FILM_URL"]) as site:
        site.files["film.mkv?token=secret"] = site.files["film.mkv"] = tiny_film.read_bytes()
        strm = cinema.folder / "Heat.strm"
        strm.write_text(
            f"\ufeff#KODIPROP:a=b\r\n{os.environ['FILM_URL'].rstrip('/')}/film.mkv?token=secret\r\n", "utf-8"
        )
        cinema.list_as(HEAT, str(strm))
        cinema.use_mpv("--untimed --length=55 --cache=yes --force-seekable=yes")
        assert "resumes at 0:00:54" in run("play", "heat")
        assert "Logged Heat" in run("play", "heat")
    arguments = cinema.use_another_player()
    run("play", "heat")
    assert "secret" not in str(arguments())
    assert "secret" in Path(arguments()[-1]).read_text()


@pytest.mark.parametrize(
    "address", ["plugin://plugin.video.x/?id=1", "av://v4l2:/dev/video0", "", "gone.mkv", "café.mkv"]
)
def test_a_strm_file_that_no_player_should_open_is_refused(without_mpv, refused, address):
    (strm := without_mpv.folder / "Heat.strm").write_text(address, "cp1252")
    without_mpv.list_as(HEAT, str(strm))
    message = refused("play", "heat")
    assert "Heat (1995) cannot be played" in message
    assert "--encoding" not in message


@pytest.mark.parametrize("inside", ["VIDEO_TS", "VIDEO_TS/VIDEO_TS.IFO", "BDMV/index.bdmv"])
def test_a_disc_is_opened_by_its_folder(without_mpv, run, inside):
    (without_mpv.folder / "Heat" / inside).mkdir(parents=True)
    without_mpv.list_as(HEAT, str(without_mpv.folder / "Heat" / inside))
    arguments = without_mpv.use_another_player()
    run("play", "heat")
    assert arguments() == ["--full", str(without_mpv.folder / "Heat")]


def test_another_player_is_followed_by_a_question(without_mpv, run, viewings, at_a_terminal):
    arguments = without_mpv.use_another_player()
    assert "was not logged" in run("play", "heat")
    assert arguments() == ["--full", str(without_mpv.folder / "Heat (1995).mkv")]
    assert "Did you watch Heat (1995)?" in at_a_terminal("play", "heat", answers="n\n")
    assert viewings() == []
    at_a_terminal("play", "heat", answers="y\n3\n")
    assert viewings() == [("Heat", 3)]


def test_an_mpv_that_cannot_run_scripts_is_followed_by_a_question(without_mpv, at_a_terminal):
    arguments = without_mpv.use_another_player("mpv.py")
    printed = at_a_terminal("play", "heat", answers="n\n")
    assert "Did you watch Heat (1995)?" in printed and "without Lua" in printed
    assert arguments()[1].startswith("--script=")


def test_a_page_opens_if_the_file_is_not_on_this_machine(without_mpv, run, viewings, at_a_terminal, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    without_mpv.list_as(HEAT, str(without_mpv.folder / "elsewhere.mkv"), page="https://films.invalid/1")
    assert run("play", "heat", "--json")["page"] == "https://films.invalid/1"
    assert (opened, viewings()) == (["https://films.invalid/1"], [])
    at_a_terminal("play", "heat", answers="y\n\n")
    assert viewings() == [("Heat", None)]


def test_choosing_among_copies(cinema, run, at_a_terminal, tmp_path):
    add_source(shutil.copytree(cinema.folder, tmp_path / "usb"))
    cinema.use_mpv("--untimed --length=10")
    assert "from usb" in at_a_terminal("play", "heat", answers="2\n")
    assert "Resuming Heat (1995) at 0:00:09, from usb" in at_a_terminal("play", "heat", answers="")
    assert run("play", "heat", "--on", "nas", "--json")["source"] == "nas"
    shutil.rmtree(tmp_path / "usb")
    assert run("play", "heat", "--json")["source"] == "nas"


def test_a_title_means_the_film_that_is_there(cinema, run):
    cinema.add("Solaris (2002).mkv", "Conclave (2024).mkv")
    assert run("play", "solaris", "--json")["year"] == 2002
    assert "Logged Conclave (2024)" in run("play", "Conclave (2024)", "--new")


def test_what_cannot_be_played_says_why(cinema, refused, viewings, monkeypatch):
    assert "Fargo (1996) is not on any of your sources" in refused("play", "fargo")
    (cinema.folder / "Heat (1995).mkv").write_bytes(b"\0" * 100)
    assert "The player, mpv, ended with status 2" in refused("play", "heat")
    monkeypatch.setenv("MATINEE_PLAYER", "no-such-player --full")
    assert "The player, no-such-player, was not found" in refused("play", "heat")
    monkeypatch.delenv("MATINEE_PLAYER")
    monkeypatch.setenv("PATH", "")
    assert "mpv was not found" in refused("play", "heat")
    (cinema.folder / "Heat (1995).mkv").unlink()
    assert "There is no file at" in refused("play", "heat")
    assert viewings() == []


def test_without_sources_it_says_how_to_add_one(refused):
    assert "matinee source add" in refused("play", "heat")
