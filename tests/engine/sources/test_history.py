"""What was watched on a server, arriving in a diary."""

import time
from dataclasses import replace

import pytest

from tests.engine.sources.remote.servers import SECRETS, Movie
from tests.support import copy_home

SERVERS = ["jellyfin", "emby", "plex", "kodi"]
every_server = pytest.mark.parametrize("kind", SERVERS)


@pytest.fixture
def zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("Windows cannot change a program's time zone")

    def use(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield use
    monkeypatch.undo()
    time.tzset()


@pytest.fixture
def den(serve, add_server, run):
    """A server on which Heat was watched, with its history turned on."""

    def start(kind, at="2026-03-01T20:00"):
        server = serve(kind)
        server.movie("Heat").play(at)
        add_server(kind, server)
        run("source", "history", "den", "--yes")
        return server

    return start


@pytest.fixture
def dates(run):
    def of(title="Heat", *options):
        films = run("export", "--json", *options)["films"]
        return sorted(each["date"] for film in films if film["title"] == title for each in film.get("viewings", ()))

    return of


@pytest.fixture
def letterboxd(run, tmp_path):
    def bring(*days):
        rows = [f"{day},Heat,1995,https://boxd.it/{day[-2:]},4,,,{day}\n" for day in days]
        (tmp_path / "diary.csv").write_text(
            "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n" + "".join(rows)
        )
        run("import", tmp_path / "diary.csv")

    return bring


@every_server
def test_nothing_arrives_until_it_is_turned_on_and_one_undo_takes_it_back(serve, add_server, run, refused, dates, kind):
    server = serve(kind)
    server.movie("Heat").play("2026-03-01T20:00")
    server.movie("Alien").play("2026-02-01T20:00")
    server.movie("Fargo").play("2026-01-01T20:00", 0.5)
    add_server(kind, server)
    run("source", "refresh")
    assert "2026-02-01  Alien (1979)\n  2026-03-01  Heat (1995)" in run("source", "history", "den", "--dry-run")
    assert "--yes" in refused("source", "history", "den")
    run("source", "refresh")
    assert run("export", "--json")["films"] == []
    assert len(run("source", "history", "den", "--yes", "--json")["added"]) == 2
    assert (dates("Heat"), dates("Alien"), len(run("export", "--json")["films"])) == (["2026-03-01"], ["2026-02-01"], 2)
    run("source", "refresh")
    run("undo", "--yes")
    run("source", "refresh")
    assert run("export", "--json")["films"] == []


@every_server
def test_later_viewings_arrive_with_each_refresh_until_it_is_stopped(den, run, dates, kind):
    server = den(kind)
    run("watchlist", "add", "fargo")
    server.movie("Fargo").play("2026-03-05T20:00", 0.5)
    assert "Added" not in run("source", "refresh")
    server.movie("Fargo").play("2026-03-07T20:00")
    assert "Added Fargo (1996) to your diary from den." in run("source", "refresh")
    assert dates("Fargo") == ["2026-03-07"] and run("watchlist", "list", "--json") == []
    run("source", "history", "den", "--stop")
    server.movie("Alien").play("2026-03-09T20:00")
    run("source", "refresh")
    assert dates("Alien") == []


@every_server
@pytest.mark.parametrize("share", [0.01, 0.5])
def test_sampling_a_film_that_was_seen_before_is_not_a_viewing(den, run, dates, kind, share):
    den(kind).movie("Heat").play("2026-06-01T20:00", share)
    run("source", "refresh")
    run("source", "history", "den")
    assert dates() == ["2026-03-01"]


@pytest.mark.parametrize("kind", ["plex", "kodi"])
def test_a_rewatch_arrives_where_the_server_counts_finishes(den, run, dates, kind):
    den(kind).movie("Heat").play("2026-03-02T20:00")
    run("source", "refresh")
    assert dates() == ["2026-03-01", "2026-03-02"]
    assert [each["rewatch"] for each in run("show", "heat", "--json")["viewings"]].count(True) == 1


@pytest.mark.parametrize(("answer", "logged"), [("log", ["2026-06-01"]), ("ignore", [])])
def test_where_the_server_counts_starts_a_rewatch_is_asked_about_once(den, run, dates, answer, logged):
    den("jellyfin").movie("Heat").play("2026-06-01T20:00")
    for _ in range(2):
        assert "You may have rewatched Heat (1995)" in run("source", "refresh")
    run("source", "history", "den", "--rewatches", answer)
    assert "rewatched" not in run("source", "refresh")
    assert dates() == ["2026-03-01", *logged]


def test_a_rewatch_that_the_diary_has_is_not_asked_about(den, run, dates):
    den("jellyfin").movie("Heat").play("2026-06-01T20:00")
    run("log", "heat", "--date", "2026-06-01")
    assert "rewatched" not in run("source", "refresh")
    assert dates() == ["2026-03-01", "2026-06-01"]


@every_server
def test_the_first_time_a_later_date_of_a_logged_film_may_be_a_sample(serve, add_server, run, dates, kind):
    server = serve(kind)
    server.movie("Heat").play("2026-03-01T20:00")
    server.movie("Heat").play("2026-06-01T20:00", 0.01)
    run("log", "heat", "--date", "2026-03-01")
    add_server(kind, server)
    assert [each["date"] for each in run("source", "history", "den", "--yes", "--json")["doubtful"]] == ["2026-06-01"]
    run("source", "refresh")
    assert dates() == ["2026-03-01"]


@every_server
def test_a_seen_film_that_is_partway_again_is_marked_seen_with_no_date(serve, add_server, run, dates, kind):
    server = serve(kind)
    server.movie("Heat").play("2026-03-01T20:00")
    server.movie("Heat").play("2026-06-01T20:00", 0.5)
    add_server(kind, server)
    run("source", "history", "den", "--yes")
    assert run("show", "heat", "--json")["seen"] and dates() == []


@every_server
@pytest.mark.parametrize(
    ("name", "at"),
    [("PST8", "2026-03-01T23:00-08:00"), ("NZST-12", "2026-03-01T08:00+12:00"), ("UTC0", "2026-03-01T22:30Z")],
)
def test_a_viewing_has_the_local_day_on_which_it_began(zone, den, dates, kind, name, at):
    zone(name)
    den(kind, at)
    assert dates() == ["2026-03-01"]


@pytest.mark.parametrize("day", ["2026-02-28", "2026-03-01", "2026-03-02"])
def test_a_viewing_that_was_logged_here_within_a_day_is_not_doubled(den, run, dates, day):
    run("log", "heat", "--date", day, "--note", "Bank job")
    den("plex")
    assert dates() == [day] and run("show", "heat", "--json")["viewings"][0]["note"] == "Bank job"


@pytest.mark.parametrize("is_server_first", [True, False])
@pytest.mark.parametrize(
    ("days", "count"),
    [(["2026-03-01"], 1), (["2026-03-02"], 1), (["2026-02-28", "2026-03-01"], 2), (["2026-03-03"], 2)],
)
def test_nor_is_one_from_letterboxd_whichever_comes_first(den, letterboxd, run, dates, is_server_first, days, count):
    if not is_server_first:
        letterboxd(*days)
    den("kodi")
    letterboxd(*days)
    letterboxd(*days)
    run("source", "history", "den", "--rewatches", "log")
    assert len(set(dates())) == len(dates()) == count


def test_two_copies_and_two_servers_give_one_viewing(serve, add_server, den, run, dates):
    server = den("jellyfin")
    other = serve("plex")
    other.movies = [server.movie("Heat"), replace(server.movie("Heat"), title="Heat 4K"), Movie("Alien", 1979)]
    other.movies[1].play("2026-03-01T20:01")
    add_server("plex", other, "attic")
    run("source", "history", "attic", "--yes")
    assert dates() == ["2026-03-01"]


@every_server
def test_a_deleted_viewing_does_not_come_back(den, run, dates, kind):
    den(kind)
    run("diary", "delete", run("show", "heat", "--json")["viewings"][0]["id"])
    run("source", "refresh")
    run("source", "history", "den", "--stop")
    assert run("source", "history", "den", "--yes", "--json")["added"] == []
    assert dates() == []


@every_server
@pytest.mark.parametrize("meanwhile", ["nothing", "sampled", "deleted", "not synced"])
def test_a_second_machine_in_another_zone_adds_no_double(
    zone, den, add_server, run, dates, compiled, tmp_path, monkeypatch, kind, meanwhile
):
    zone("PST8")
    server, shared_folder = den(kind, "2026-03-01T20:00-08:00"), tmp_path / "synced"
    shared_folder.mkdir()
    run("sync", shared_folder, "--yes")
    if meanwhile == "sampled":
        server.movie("Heat").play("2026-06-01T20:00", 0.01)
    elif meanwhile == "deleted":
        run("diary", "delete", run("show", "heat", "--json")["viewings"][0]["id"])
    monkeypatch.setenv("MATINEE_HOME", str(copy_home(compiled, tmp_path / "laptop")))
    if meanwhile != "not synced":
        zone("CET-1")
        run("sync", shared_folder, "--yes")
    add_server(kind, server)
    run("source", "history", "den", "--yes")
    run("sync", *([shared_folder, "--yes"] if meanwhile == "not synced" else []))
    assert dates() == ([] if meanwhile == "deleted" else ["2026-03-01"])


def test_it_is_on_for_one_profile_and_follows_its_new_name(den, run, dates):
    server = den("plex")
    run("profile", "add", "kim")
    server.movie("Alien").play("2026-03-05T20:00")
    run("source", "refresh", "--profile", "kim")
    assert run("export", "--json", "--profile", "kim")["films"] == []
    run("profile", "rename", "default", "sam")
    run("source", "refresh", "--profile", "sam")
    assert dates("Alien", "--profile", "sam") == ["2026-03-05"]


@pytest.mark.parametrize(
    ("kind", "user_id", "is_same"), [("jellyfin", None, True), ("jellyfin", "c" * 32, False), ("plex", None, False)]
)
def test_signing_in_to_what_may_be_another_account_turns_it_off(den, run, dates, kind, user_id, is_same):
    server = den(kind)
    if user_id:
        server.user_id = user_id
    server.movie("Alien").play("2026-03-05T20:00")
    assert ("history is off" in run("source", "sign-in", "den", input=SECRETS[kind])) != is_same
    run("source", "refresh")
    assert bool(dates("Alien")) == is_same


def test_a_film_that_has_just_reached_the_server_is_shown_as_the_catalogue_has_it(den, run):
    server = den("jellyfin")
    server.movies.append(Movie("Les Dents de la mer", 1975, "tt0073195"))
    server.movies[-1].play("2026-03-01T20:00")
    (film,) = run("source", "history", "den", "--json")["added"]
    assert (film["title"], film["on"], film["seen"], film["date"]) == ("Jaws", ["den"], True, "2026-03-01")


def test_a_correction_decides_which_film_was_watched(serve, add_server, run):
    server = serve("jellyfin")
    server.movies = [Movie("film1"), Movie("wedding")]
    for movie in server.movies:
        movie.play("2026-03-01T20:00")
    add_server("jellyfin", server)
    run("source", "match", "den", "film1", "--to", "Casino (1995)")
    run("source", "match", "den", "wedding", "--not-a-film")
    run("source", "history", "den", "--yes")
    assert [film["title"] for film in run("export", "--json")["films"]] == ["Casino"]


def test_only_a_media_server_has_a_history(add_server, refused):
    add_server("streaming")
    assert "keeps no record" in refused("source", "history", "den", "--yes")
