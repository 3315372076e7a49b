"""Playing from the app with a real mpv, and what the app shows of the films that can be watched."""

import shutil
import time
from datetime import date

from engine.catalogue.film import Film
from tests.support import add_source
from tests.tui.driver import running

TO_HEAT = ("/heat", "enter")


def diary(run, *more):
    return [(each["title"], each["date"], each["stars"]) for each in run("diary", "list", "--json", *more)]


def today(stars=None):
    return [("Heat", date.today().isoformat(), stars)]


async def until_asked(app, question):
    await app.until(lambda: question in app.text)
    await app.settle()


async def test_a_key_plays_a_film_and_logs_it_with_stars_as_one_change(cinema, run):
    async with running(cinema.home) as app:
        await app.type(*TO_HEAT)
        assert "▶" in app.cursor_line
        assert "▶ On nas" in app.pane
        assert "p play" in app.lines[-1]
        await app.type("p")
        await until_asked(app, "How was Heat (1995)?")
        assert diary(run) == today()
        await app.type("4")
        assert diary(run) == today(4)
        await app.type("u")
        assert (diary(run), app.session.marks(app.film).rating) == ([], None)


async def test_the_app_is_usable_meanwhile_and_no_question_interrupts_typing(cinema, run, refused):
    cinema.use_mpv(held=True)
    async with running(cinema.home) as app:
        await app.type(*TO_HEAT, "p")
        await app.until(lambda: "Playing Heat" in app.status)
        assert "already playing" in refused("play", "heat")
        await app.type("/fargo", "enter", "3", "l")
        cinema.release()
        await app.until(lambda: app.app.sittings.questions)
        assert "How was" not in app.text
        await app.type("escape")
        await until_asked(app, "How was Heat (1995)?")
        await app.type("escape")
    assert diary(run) == today()


async def test_a_film_that_ends_after_the_app_has_quit_is_logged_at_the_next_launch(cinema, run):
    cinema.use_mpv(held=True)
    async with running(cinema.home) as app:
        await app.type(*TO_HEAT, "p")
        await app.until(lambda: "Playing Heat" in app.status)
        await app.type("q")
    assert diary(run) == []
    cinema.release()
    async with running(cinema.home) as app:
        await until_asked(app, "How was Heat (1995)?")
        await app.type("5")
    assert diary(run) == today(5)


async def test_a_film_is_logged_only_for_the_profile_that_started_it(cinema, run):
    cinema.use_mpv(held=True)
    run("profile", "add", "club")
    async with running(cinema.home) as app:
        await app.type(*TO_HEAT, "p")
        await app.until(lambda: "Playing Heat" in app.status)
        await app.type("P", "club", "enter")
        cinema.release()
        await app.until(lambda: any('"stop":99' in each.read_text() for each in cinema.home.playing.glob("*/*.jsonl")))
        app.app.sittings.follow()
        assert diary(run, "--profile", "club") == diary(run, "--profile", "default") == []
        await app.type("P", "default", "enter")
        await until_asked(app, "How was Heat (1995)?")
    assert diary(run, "--profile", "default") == today()


async def test_a_film_that_is_stopped_says_where_it_resumes(cinema, run):
    cinema.use_mpv("--untimed --length=40")
    async with running(cinema.home) as app:
        await app.type(*TO_HEAT, "p")
        await app.until(lambda: "It resumes at 0:00:39" in app.status)
        cinema.use_mpv("--untimed --length=10", held=True)
        await app.type("p")
        await app.until(lambda: "Resuming Heat (1995) at 0:00:39" in app.status)
    assert diary(run) == []


async def test_another_player_and_a_choice_of_copies(without_mpv, run, tmp_path):
    add_source(shutil.copytree(without_mpv.folder, tmp_path / "usb"))
    arguments = without_mpv.use_another_player()
    async with running(without_mpv.home) as app:
        await app.type(*TO_HEAT, "p")
        await until_asked(app, "usb: Heat (1995).mkv")
        await app.type("down", "enter")
        await until_asked(app, "Did you watch Heat (1995)?")
        assert arguments()[-1] == str(tmp_path / "usb" / "Heat (1995).mkv")
        await app.type("3")
    assert diary(run) == today(3)


async def test_a_page_opens_and_is_followed_by_a_question(without_mpv, run, monkeypatch):
    without_mpv.list_as(Film("Heat", 1995), page="https://films.invalid/1")
    opened = []
    async with running(without_mpv.home) as app:
        monkeypatch.setattr(app.app, "open_url", opened.append)
        await app.type(*TO_HEAT, "p")
        await until_asked(app, "Did you watch Heat (1995)?")
        await app.type("y")
    assert (opened, diary(run)) == (["https://films.invalid/1"], today())


async def test_a_missing_drive_is_named_and_so_is_the_age_of_its_list(without_mpv, monkeypatch):
    shutil.rmtree(without_mpv.folder)
    add_source(without_mpv.folder)
    later = time.time() + 3 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    async with running(without_mpv.home, (120, 30)) as app:
        await app.type(*TO_HEAT, "p")
        assert "nas is not answering. Its list was read 3 days ago." in app.pane
        await app.until(lambda: "There is no file at" in app.status)


async def test_movie_night_picks_a_film_for_tonight_and_plays_it_for_everybody(cinema, run):
    run("profile", "add", "club")
    for title in ("heat", "fargo"):
        run("watchlist", "add", title, "--profile", "club")
    async with running(cinema.home) as app:
        await app.type("f7", "p", "enter", "f", "on:any", "enter", "t")
        assert app.status.startswith("Tonight: Heat (1995).")
        await app.type(">")
        await until_asked(app, "How was Heat (1995)?")
        await app.type("4")
        assert (diary(run), diary(run, "--profile", "club")) == (today(4), today())
        await app.type("u")
        assert diary(run) == diary(run, "--profile", "club") == []


async def test_an_arrival_is_announced_and_joins_the_front_page(without_mpv, run):
    run("rate", "heat", 5)
    run("watchlist", "add", "Repo Man")
    async with running(without_mpv.home, (120, 40)) as app:
        assert "Ready to watch" not in app.text
        without_mpv.add("Repo Man (1984).mkv")
        await app.until(lambda: app.status == "Now available from your watchlist: Repo Man (1984) on nas.")
        heading = next(at for at, line in enumerate(app.lines) if "Ready to watch" in line)
        assert "Repo Man" in app.lines[heading + 1]
        assert "▶ nas" in app.lines[heading + 1]
        assert app.app.context.take_arrivals() == ""
