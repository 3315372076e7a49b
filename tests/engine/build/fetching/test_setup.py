import pytest
from click.testing import CliRunner

from engine.build.wikimedia.consent import Consent, consent_of
from tui.cli.root import matinee


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


def states(run):
    return [part["state"] for part in run("setup", "--status", "--json")]


def test_a_script_gets_nothing_that_it_has_not_agreed_to(run, refused, site, wikimedia, home):
    assert "--films and --facts" in run("setup")
    assert "cannot be a contact" in refused("setup", "--films", "--facts", "own-films", "--contact", "me")
    assert (states(run), site.requests, wikimedia.requests) == (["off"] * 3, [], [])
    assert consent_of(home, "default") is Consent.UNASKED


def test_a_script_gets_everything_with_options(run, site, wikimedia):
    wikimedia.add_titles(113277, "tr", "Büyük Hesaplaşma")
    parts = run(
        "setup", "--films", "--facts", "own-films", "--contact", "me@example.org", "--languages", "tr", "--json"
    )
    assert [(part["name"], part["state"]) for part in parts] == [
        (name, "ready") for name in ("films", "facts", "posters")
    ]
    assert "Heat (1995)" in run("rate", "Büyük Hesaplaşma", 4)


def test_each_question_is_asked_once_and_a_failed_download_resumes(run, site, wikimedia, monkeypatch):
    monkeypatch.setattr("tui.cli.commands.data_facts.can_ask", lambda: True)
    site.statuses["ml-32m.zip"] = 503
    first = CliRunner().invoke(matinee, ["setup"], input="y\nwell-known\nme\nme@example.org\n\n")
    for said in ("see your IP address", "tells Wikimedia", "cannot be a contact", "data get all --from"):
        assert said in " ".join(first.stderr.split())
    assert first.stderr.index("data get all --from") < first.stderr.index("Added facts")
    assert (first.exit_code, states(run)) == (1, ["coming", "ready", "off"])

    site.statuses.clear()
    again = CliRunner().invoke(matinee, ["setup"], input="")
    assert (again.exit_code, "?" in again.stderr, states(run)) == (0, False, ["ready", "ready", "off"])


def test_a_no_is_not_asked_again_and_can_be_changed(run, site, wikimedia, monkeypatch):
    monkeypatch.setattr("tui.cli.commands.data_facts.can_ask", lambda: True)
    CliRunner().invoke(matinee, ["setup"], input="n\nno\n")
    again = CliRunner().invoke(matinee, ["setup"], input="\n")
    assert ("?" in again.stderr, "setup --films" in again.stdout, site.requests) == (False, True, [])
    run("setup", "--films")
    assert states(run) == ["ready", "off", "off"]


def test_a_later_no_ends_an_unfinished_download(home, run, refused, site):
    site.statuses = dict.fromkeys(site.files, 503)
    refused("setup", "--films")
    site.requests.clear()
    run("setup", "--no-films")
    assert run("setup", "--json")[0]["state"] == "off"
    assert not site.requests
