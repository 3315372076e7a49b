"""Facts files from an address, and copies of MovieLens for when GroupLens is down."""

import hashlib

import pytest

from engine.build.fetching import manage_facts
from engine.build.offers import OFFERS
from engine.library.fact_store import FactStore
from engine.library.facts import Facts

HEAT = Facts(113277, cast=("Al Pacino",), synopsis="A detective hunts a crew of bank robbers.")


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


@pytest.fixture
def shared_facts(home, run, site, tmp_path):
    """The address and checksum of a file that `data save` wrote on another machine."""
    FactStore(home.facts).merge([HEAT])
    sha256 = run("data", "save", path := tmp_path / "facts.jsonl.gz", "--json")["sha256"]
    assert sha256 == hashlib.sha256(path.read_bytes()).hexdigest() and sha256 in run("data", "save", path, "--force")
    FactStore(home.facts).remove()
    site.files["shared"] = path.read_bytes()
    return f"{site.address}/shared", sha256


def test_a_stopped_download_of_facts_resumes(home, run, refused, site, shared_facts):
    address, sha256 = shared_facts
    site.cuts = [40, 0, 0]
    assert "resume" in refused("data", "use", address, "--sha256", sha256)
    assert run("data", "use", address, "--sha256", sha256.upper(), "--json")["added"] == 1
    assert site.requests[-1] == ("/shared", "bytes=40-")
    assert (list(FactStore(home.facts).all()), list(home.downloads.iterdir())) == ([HEAT], [])


def test_facts_with_no_checksum_or_a_wrong_one_change_nothing(home, refused, site, shared_facts, tmp_path):
    address, _ = shared_facts
    assert "needs --sha256" in refused("data", "use", address)
    assert "not a SHA-256" in refused("data", "use", address, "--sha256", "")
    assert not site.requests
    for source in (address, tmp_path / "facts.jsonl.gz"):
        assert "wrong checksum" in refused("data", "use", source, "--sha256", "0" * 64)
    assert (len(FactStore(home.facts)), list(home.downloads.iterdir())) == (0, [])


def test_a_download_of_facts_is_bounded(refused, shared_facts, monkeypatch):
    monkeypatch.setattr(manage_facts, "MOST_BYTES", 20)
    assert "larger than" in refused("data", "use", shared_facts[0], "--sha256", shared_facts[1])


@pytest.fixture
def grouplens_is_down(site, monkeypatch, tmp_path):
    """A true copy is at /mirror.zip and in packed.zip."""
    site.files["mirror.zip"], site.statuses["ml-32m.zip"] = site.files["ml-32m.zip"], 503
    monkeypatch.setitem(
        OFFERS, "ml-32m", OFFERS["ml-32m"]._replace(md5=hashlib.md5(site.files["mirror.zip"]).hexdigest())
    )


@pytest.mark.parametrize("is_file", [True, False])
def test_a_copy_is_installed_as_the_edition(grouplens_is_down, home, run, refused, site, tmp_path, is_file):
    assert "`matinee data get ml-32m --from FILE_OR_ADDRESS`" in refused("data", "get", "ml-32m")
    site.requests.clear()
    source = tmp_path / "packed.zip" if is_file else f"{site.address}/mirror.zip"
    assert "Now using ml-32m: 12 films" in run("data", "get", "ml-32m", "--from", source)
    assert [path for path, _ in site.requests] == ([] if is_file else ["/mirror.zip"])
    assert (tmp_path / "packed.zip").exists() and not list(home.downloads.iterdir())


def test_a_wrong_file_is_refused_before_anything_is_downloaded(home, refused, site, tmp_path):
    assert "wrong checksum" in refused("data", "get", "all", "--from", tmp_path / "packed.zip")
    assert "no file" in refused("data", "get", "all", "--from", tmp_path / "mistyped.zip")
    assert not site.requests


def test_only_the_pinned_checksum_passes_a_copy(grouplens_is_down, run, refused, site, small_edition):
    site.publish("other.zip", site.files["mirror.zip"] + b"more")
    assert "wrong checksum" in refused("data", "get", "ml-32m", "--from", f"{site.address}/other.zip")
    assert "is a folder" in refused("data", "get", "ml-32m", "--from", small_edition)
    assert "no checksum" in refused("data", "get", "ml-1m", "--from", f"{site.address}/mirror.zip")
    assert [each["name"] for each in run("data", "list", "--json")] == ["starter"]
