"""For you as a page of sections, in the app and in the shell."""

import json
import re
from dataclasses import replace
from datetime import date, timedelta

import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import index_facts
from engine.discover.front_page.front_page import PageSection
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.state.shown_films import ShownFilms
from tests.engine.build.conftest import site  # noqa: F401
from tests.tui.driver import running


def page(run, *options):
    return [(film["section"], film["title"]) for film in run("recommend", "--sections", "--json", *options)]


def on_screen(app):
    """Each film of the app's list, with the heading that it is under."""
    rows, heading = [], None
    for item in app.page.cursor.items:
        if isinstance(item, PageSection):
            heading = item.section.title
        else:
            rows.append((heading, item.title))
    return rows


def shown_today(home):
    (catalogues,) = home.personal("shown").values()
    (days,) = catalogues.values()
    return days[date.today().isoformat()]


async def test_the_shell_prints_the_apps_page_and_its_full_lists(diary, run):
    async with running(diary) as app:
        assert on_screen(app) == page(run, "-n", 60)
        assert "l log" in app.lines[-1]
        await app.type("tab")
        heading = app.page.cursor.current.section.title
        await app.type("4")
        assert "This is a heading" in app.status
        await app.type("enter")
        assert heading in app.lines[1]
        assert app.listed == [film["title"] for film in run("recommend", "--section", heading, "-n", 60, "--json")]
        await app.type("escape")
        assert heading in app.cursor_line
    assert f"\n\n{heading}\n" in run("recommend", "--sections")


async def test_the_first_reason_under_a_favourite_names_that_favourite(diary, run):
    picks = [pick for pick in run("recommend", "--sections", "--json") if pick["section"].startswith("Because")]
    assert picks
    for pick in picks:
        assert pick["because"][0].startswith(pick["section"].replace("Because you loved", "You rated"))
    async with running(diary, (160, 45)) as app:
        while not (pick := next((each for each in picks if each["title"] in app.cursor_line), None)):
            await app.type("j")
        await app.until(lambda: "Because •" in app.pane)
        assert f"Because • {pick['because'][0]}" in app.pane


async def test_a_long_reason_wraps_under_its_own_text(diary):
    async with running(diary) as app:
        while "Because you loved" not in app.cursor_line:
            await app.type("tab")
        await app.type("j")
        bullet = next(at for at, line in enumerate(app.lines) if "││ • You rated" in line)
        assert re.search(r"││   \S", app.lines[bullet + 1])


def test_the_first_reason_under_loved_directors_names_their_best_rated_film(diary, run):
    fargo, alien, cars_2, ronin, shrek = 116282, 78748, 1216475, 122690, 126029
    films = (fargo, alien, cars_2, ronin, shrek)
    FactStore(diary.facts).merge([Facts(imdb, directors=(f"A {imdb}", f"B {imdb}", "Cy Third")) for imdb in films])
    index_facts(diary, ActiveLibrary(diary).open())
    run("rate", f"tt{fargo:07}", 4.5)
    run("rate", f"tt{alien:07}", 5)
    picks = run("recommend", "--section", "from directors", "--json")
    assert {pick["title"] for pick in picks} == {"Cars 2", "Ronin", "Shrek"}
    assert {pick["because"][0] for pick in picks} == {"You rated Alien 5★, by the same director"}


async def test_an_edit_moves_nothing_above_the_cursor_until_the_page_is_visited_again(diary, run):
    async with running(diary) as app:
        await app.type("tab", "jj")
        at, before = app.films.index(app.film), on_screen(app)
        await app.type("5")
        after = on_screen(app)
        assert after[: at + 2] == before[: at + 2]
        assert after != before
        assert len({title for _, title in after}) == len(after)
        await app.type("j", "u")
        assert app.film.title == before[at][1]
        await app.type("1", "f4", "f1")
        assert on_screen(app) == page(run, "-n", 60)


async def test_the_page_follows_a_change_to_a_smaller_library(diary, run, small_edition):
    async with running(diary) as app:
        await app.type("tab")
        run("data", "use", small_edition)
        await app.until(lambda: app.session.library.films < 20)
        await app.type("g", "k", "enter")
        assert "Top picks" in app.lines[1]
        assert "Barbie" in app.listed


async def test_only_the_rows_in_view_count_as_shown(diary, run):
    page(run)
    assert not diary.personal("shown")
    async with running(diary) as app:
        in_view = [film.row for film in app.films if f" {film.title[:20]}" in app.words_in(app.app.window.rows)]
        await app.type("f", "western", "enter", "G")
    assert 10 < len(in_view) < 18
    assert shown_today(diary) == sorted(in_view)


def test_what_was_shown_is_in_no_export_and_no_sync(diary, run, tmp_path):
    def shared():
        run("sync")
        files = {path: path.read_bytes() for path in folder.rglob("*.matinee")}
        return files, run("export", "--format", "csv"), json.loads(run("export"))["films"]

    (folder := tmp_path / "sync").mkdir()
    run("sync", folder)
    before = shared()
    run("recommend", "--sections")
    assert shown_today(diary) and before[0]
    assert shared() == before


def test_the_page_is_the_same_all_day_and_moves_on_after_three(diary, run, starter):
    before = page(run)
    run("recommend", "--sections", "-n", 5)
    assert page(run) == before
    shown = ShownFilms(diary, "default", starter.library)
    for days_ago in (1, 2, 5):
        shown.add(shown_today(diary), date.today() - timedelta(days_ago))
    shown.save(date.today())
    assert not {title for _, title in before[:5]} & {title for _, title in page(run)}
    full_list = [film["title"] for film in run("recommend", "--section", "top", "--json")]
    assert before[0][1] in full_list


@pytest.mark.parametrize("keys", [(), ("s",), ("k", "enter"), ("f", "western", "enter"), ("f3", "enter", "oo")])
async def test_any_list_of_picks_can_be_sorted(diary, keys):
    async with running(diary) as app:
        await app.type(*keys, "o")
        by_stars, stars = app.films, app.session.recommendations.stars(app.films)
        assert stars == sorted(stars, reverse=True)
        assert "by predicted stars" in app.text
        await app.type("o", "O")
        years = [film.year for film in app.films]
        assert years == sorted(years)
        assert set(app.films) == set(by_stars)


async def test_a_narrow_list_that_is_sorted_by_length_shows_the_lengths(diary, run, site):  # noqa: F811
    run("data", "get", "imdb")
    async with running(diary) as app:
        assert "Min" not in app.lines[3]
        await app.type("ooo")
        assert "Min" in app.lines[3]
        assert f" {app.film.runtime}" in app.cursor_line


async def test_esc_brings_the_sections_back_after_a_sort(diary):
    async with running(diary) as app:
        await app.type("o")
        assert "Top picks" not in app.text
        await app.type("escape")
        assert "Top picks" in app.text


@pytest.mark.parametrize("command", [("recommend",), ("ask", "western"), ("similar", "heat")])
def test_the_shell_sorts_the_same_picks(diary, run, command):
    def listed(*options):
        return [(film["year"], film["title"]) for film in run(*command, *options, "--json")]

    assert listed("--sort", "year") == sorted(listed(), key=lambda film: -film[0]) != listed()


def test_a_query_for_seen_films_shows_and_sorts_by_the_persons_own_stars(diary, run):
    lines = run("ask", "is:seen stars:1-4", "--sort", "predicted").splitlines()[1::2]
    assert [line.split()[:2] for line in lines if "Psycho" not in line] == [["★★★★", "Fargo"], ["★★", "Alien"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--sections", "--genre", "western"), "one ranked list"),
        (("--sections", "--method", "baseline"), "another method"),
        (("--sort", "length"), "no running times"),
        (("--section", "westerns"), "It has: “Top picks”"),
    ],
)
def test_what_the_page_cannot_do_is_refused(diary, refused, options, message):
    assert message in refused("recommend", *options)


async def test_a_small_pane_shows_the_first_reason_and_the_synopsis_appears_once(diary, run, monkeypatch):
    monkeypatch.setattr("tui.background.Background.prepare_if_needed", lambda self: None)
    (first,) = run("recommend", "--sections", "-n", 1, "--json")
    facts = Facts(
        int(first["imdb"].removeprefix("tt")),
        directors=("Clyde Geronimi", "Wilfred Jackson", "Hamilton Luske"),
        countries=("United States", "United Kingdom"),
        languages=("English", "American Sign Language"),
    )
    synopsis = "It is a film by somebody. The film follows a zebra. " + "It goes on and on. " * 10
    FactStore(diary.facts).merge([replace(facts, synopsis=synopsis)])
    async with running(diary) as app:
        await app.until(lambda: "Because" in app.pane)
        assert first["because"][0] in app.pane
    async with running(diary, (160, 45)) as app:
        assert app.pane.count("follows a zebra") == 1
        await app.type("enter")
        assert app.pane.count("follows a zebra") == app.pane.count("by somebody") == 1
