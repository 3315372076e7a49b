import time
from datetime import date, timedelta

import pytest

from engine.exporting.exporter import export
from engine.profiles.viewing import Viewing
from tests.engine.build.server import serving
from tests.engine.sync.feeds import HEADER, REVIEW, feed, item

HEAT = '2024-01-02,Heat,1995,https://boxd.it/a,4,,"It\'s <i>good</i>.\n\nLong.",cinema,2024-01-01\n'
ALIEN = "2024-02-02,Alien,1979,https://boxd.it/b,3,,,,2024-02-01\n"


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch, ["MATINEE_LETTERBOXD_URL"]) as served:
        yield served


@pytest.fixture
def an_hour_on(monkeypatch):
    def wait():
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 3601)

    return wait


def viewings(run):
    films = run("export", "--json")["films"]
    return {film["title"]: [(each["date"], each["stars"], each["tags"]) for each in film["viewings"]] for film in films}


def write_export(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("export_first", [True, False])
def test_the_feed_and_an_export_do_not_double_and_edits_arrive_hourly(run, site, tmp_path, an_hour_on, export_first):
    site.files["ann/rss/"] = feed(item(1, "Heat", 1995, "2024-01-01", review=REVIEW))
    steps = [("import", write_export(tmp_path / "x", diary=HEADER + HEAT)), ("follow", "letterboxd", "Ann")]
    for words in steps if export_first else reversed(steps):
        run(*words)
    assert viewings(run) == {"Heat": [("2024-01-01", 4, ["cinema"])]}
    assert run("export", "--json")["films"][0]["viewings"][0]["note"].count("Long") == 1
    site.files["ann/rss/"] = feed(item(2, "Alien", 1979, "2024-02-01"), item(1, "Heat", 1995, "2024-01-03", 5, REVIEW))
    assert "at most once an hour" in run("follow")
    assert len(site.requests) == 1
    an_hour_on()
    assert "1 added, 1 updated" in run("follow")
    assert viewings(run) == {"Heat": [("2024-01-03", 5, ["cinema"])], "Alien": [("2024-02-01", 4, [])]}
    run("undo", "--yes")
    an_hour_on()
    assert "Nothing new" in run("follow")


def test_it_says_when_entries_may_have_been_missed(run, site, an_hour_on):
    for start, is_gap in ((0, True), (49, False), (200, True)):
        site.files["ann/rss/"] = feed(*(item(n, f"Zzyx {n}", 2001, "2024-01-01") for n in range(start, start + 50)))
        an_hour_on()
        assert ("may be missing" in run("follow", *["letterboxd", "ann"] * (not start))) == is_gap


def test_a_series_in_the_feed_is_not_logged_as_the_film_of_its_name(run, site):
    series = item(1, "Heat", 1995, "2024-01-01").replace("</item>", "<tmdb:tvId>7</tmdb:tvId></item>")
    items = feed(series, item(2, "Alien", 1979, "2024-02-01"))
    site.files["ann/rss/"] = items.replace(b"<rss ", b'<rss xmlns:tmdb="https://themoviedb.org" ')
    assert "Skipped Heat: television" in run("follow", "letterboxd", "ann")
    assert list(viewings(run)) == ["Alien"]


def test_each_failure_is_one_line_and_follows_nobody(refused, site, monkeypatch):
    site.files |= {
        "page/rss/": b"<!DOCTYPE html><html><p>Just a moment",
        "cut/rss/": feed(item(1, "Heat", 1995, ""))[:-30],
    }
    for name, message in (
        ("nobody", "no member"),
        ("page", "web page"),
        ("cut", "cut short"),
        ("a b", "not a Letterboxd name"),
        ("https://letterboxd.com/film/heat-1995/", "not a member. Give your member name"),
        ("letterboxd.com/director/michael-mann/", "not a member. Give your member name"),
        ("https://boxd.it/2bg8", "boxd.it link does not say whose profile it leads to. Give your member name"),
    ):
        (line,) = refused("follow", "letterboxd", name).splitlines()
        assert message in line
    site.shutdown()
    site.server_close()
    assert "could not be reached" in refused("follow", "letterboxd", "ann")
    assert "follows nobody" in refused("follow")


@pytest.mark.parametrize("name", ["member-2020-with-lists", "member-2022-with-reviews", "member-recent"])
def test_real_feeds(run, site, shared, name):
    site.files["ann/rss/"] = (shared / f"services/letterboxd-feed/{name}.xml").read_bytes()
    assert run("follow", "letterboxd", "ann", "--json")["read"]["added"] == 50
    notes = [each["note"] for film in run("export", "--json")["films"] for each in film["viewings"]]
    assert len(notes) == 50
    assert set(notes) <= {"", "Review text replaced."}


def test_a_newer_export_offers_to_remove_what_it_no_longer_has(run, tmp_path):
    wanted = "Date,Name,Year,Letterboxd URI\n2024-01-01,Jaws,1975,https://boxd.it/j\n"
    rated = "Date,Name,Year,Letterboxd URI,Rating\n2024-02-02,Alien,1979,https://boxd.it/al,3\n"
    folder = write_export(
        tmp_path / "x",
        diary=HEADER + HEAT + ALIEN,
        watchlist=wanted + "2024-01-01,Fargo,1996,https://boxd.it/f\n",
        ratings=rated + "2024-01-02,Heat,1995,https://boxd.it/h,4\n",
    )
    run("import", folder)
    run("log", "casino", "--date", "2024-01-05")
    run("watchlist", "add", "toy story")
    assert run("import", folder, "--json")["absent"] == []
    write_export(folder, diary=HEADER + ALIEN, watchlist=wanted, ratings=rated)
    before = viewings(run)
    assert [each["rows"] for each in run("import", folder, "--json")["absent"]] == [1, 1, 1]
    assert viewings(run) == before
    changes = run("import", folder, "--earlier", "replace", "--json")["changes"]
    assert [each["field"] for each in changes] == ["rating", "seen", "viewing", "watchlist"]
    assert sorted(viewings(run)) == ["Alien", "Casino", "Jaws", "Toy Story"]


def test_since_writes_only_what_is_new_here(run, refused, tmp_path):
    run("import", write_export(tmp_path / "x", diary=HEADER + HEAT + ALIEN))
    run("log", "casino", "--date", "2019-05-05")
    run("rate", "alien", 5)
    yesterday = date.today() - timedelta(1)
    rows = run("export", "--format", "letterboxd", "--since", yesterday).splitlines()[1:]
    assert [row.split(",")[3:7] for row in rows] == [["Alien", "1979", "5", ""], ["Casino", "1995", "", "2019-05-05"]]
    assert "only with" in refused("export", "--since", yesterday)


def test_since_leaves_out_what_was_changed_before(diarist):

    diarist.edits.log(diarist.finder.exactly("heat"), Viewing("2019-05-05"))
    diarist.profile.db.execute("UPDATE lasting SET changed = changed - 5 * 86400000")
    diarist.edits.log(diarist.finder.exactly("heat"), Viewing("2018-01-01"))
    text = export(diarist.linked, "letterboxd", str(date.today() - timedelta(2)))["diary.csv"]
    assert ("2018-01-01" in text, "2019-05-05" in text) == (True, False)


def test_entries_that_the_released_version_has_seen_are_not_imported_again(run, site, home):
    """The checksums are the ones that it stored for these two entries."""
    run("rate", "fargo", 4)
    items = item(1, "Heat", 1995, "2024-01-01"), item(2, "Alien", 1979, "2024-02-01", review=REVIEW)
    site.files["ann/rss/"] = feed(*items)
    home.remember_personal("follow", {"default": ["ann", 0.0, ["78c95439e44bb07", "db08e621f5f28d3"]]})
    assert "Nothing new" in run("follow")
    assert (list(viewings(run)), len(site.requests)) == (["Fargo"], 1)
