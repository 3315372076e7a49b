"""The fine clusters on the Clusters screen and in the first minute."""

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import STARTER_WORKSPACE
from engine.progress import silent
from tests.support import ROOT, copy_home
from tests.tui.driver import running


def marked(app):
    return [line.split("●")[1].split("│")[0].strip(" ▁▂▃▄▅▆▇") for line in app.lines if "●" in line[:8]]


async def test_tab_shows_the_fine_clusters_which_are_browsed_and_give_a_list(home, run):
    run("rate", "alien", 3)
    async with running(home) as app:
        await app.type("f3", "tab", "j")
        cluster = app.page.cursor.current
        assert cluster.name in app.cursor_line
        assert all(film.label in app.pane for film in app.session.clusters.example_films(cluster))
        await app.type("enter", "5", "j", "5", "j", "5", "j", "5", "escape")
        assert "You love" in app.lines[4]
        assert cluster.name in app.lines[5]
        assert "5.0 (4)" in app.cursor_line
        await app.type("tab")
        assert "16 genre clusters" in app.text
        await app.type("tab", "y")
        assert cluster.name in app.lines[2]
        assert app.listed


async def test_what_a_newcomer_picked_outlasts_a_restart_until_there_are_ratings(home, run):
    async with running(home) as app:
        await app.type("space", "j", "space", "j", "space", "space")
        picked = marked(app)
    assert len(picked) == 2
    async with running(home) as app:
        assert marked(app) == picked
    run("rate", "alien", 5)
    async with running(home) as app:
        assert picked[0] in app.lines[2]
    for title in ("fargo", "casino"):
        run("rate", title, 4)
    async with running(home) as app:
        assert "Picks" in app.lines[2]


async def test_a_pick_made_while_the_model_trains_stays(empty_home, compiled):
    active = ActiveLibrary(empty_home)
    active.compile_starter(silent, preview=True)
    # Act as another program that is compiling the starter, so that the app need not compile it too.
    with active.store.locked(silent, STARTER_WORKSPACE):
        async with running(empty_home) as app:
            assert app.session.library.is_preview
            if app.app.dialogs.current:
                await app.type("escape")
            await app.type("j", "space")
            picked = marked(app)
            copy_home(compiled, empty_home.folder)
            await app.until(lambda: not app.session.library.is_preview)
            await app.settle()
            assert marked(app) == picked != []


async def test_a_sheet_has_none_and_the_first_minute_goes_on(home, run):
    run("data", "use", ROOT / "assets/survey.csv")
    async with running(home) as app:
        await app.type("space")
        assert "too few films" in app.text
        await app.type("f3", "tab", "enter", "y")
        assert "too few films" in app.text
        await app.type("f1", "enter")
        assert "Have you seen it?" in app.text
