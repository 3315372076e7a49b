import asyncio
import contextlib
import errno
import gzip
import hashlib
import io
import shutil
import socket
import ssl
import sys
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from engine.build.datasets.imdb import read_imdb
from engine.build.installed.active_library import ActiveLibrary
from engine.build.jobs.runner import Get, run_job
from engine.build.net import download
from engine.build.offers import OFFERS
from engine.errors import MatineeError
from engine.progress import silent
from tests.engine.build.server import IMDB, imdb_files, serving
from tests.support import FILMS, damaged, write_movielens


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


@pytest.fixture
def fails(refused, run, small_starter):
    """`data get` must fail, say what to do next, and leave the starter working."""

    def get(name="ml-32m"):
        message = refused("data", "get", name)
        assert "again" in message
        assert [(each["name"], each["films"]) for each in run("data", "list", "--json")] == [
            ("starter", len(small_starter))
        ]
        assert len(run("recommend", "--json")) == 15
        return message

    return get


def test_grouplens_own_zip_and_imdb_samples_are_fetched_and_compiled(shared, site, run, home):
    site.publish("ml-latest-small.zip", (shared / "data/ml-latest-small/ml-latest-small.zip").read_bytes())
    for path in (*(shared / "data/imdb/crew-names-2018").iterdir(), *(shared / "data/imdb/top-films-2025").iterdir()):
        site.files[f"{path.name}.gz"] = gzip.compress(path.read_bytes())
    assert "Now using ml-latest-small: 9,742 films" in run("data", "get", "ml-latest-small")
    assert "courtesy of IMDb" in run("data", "get", "imdb")
    assert run("search", "oppenheimer", "--json")[0]["year"] == 2023
    assert [film["year"] for film in run("search", "pulp fiction", "--json")].count(1994) == 1
    recent = run("recommend", "--years", "2024-2027", "--json")
    assert len(recent) == 15
    assert all(film["year"] >= 2024 and film["because"] for film in recent)
    assert not list(home.downloads.iterdir())


def test_getting_all_states_size_and_licence_and_adds_what_movielens_lacks(site, run):
    said = run("data", "get", "all")
    assert "240 MB" in said
    assert "for research purposes, non-commercial" in said
    titles = {film["title"] for film in run("recommend", "-n", 100, "--json")}
    assert {"Conclave", "Anatomy of a Fall", '"An Open Quote'} <= titles
    assert not titles & {"An Episode", "An Adult Title", "Hardly Seen", "Not Out Yet"}
    assert run("search", "anatomie d'une chute", "--json")[0]["title"] == "Anatomy of a Fall"
    heat = run("search", "michael mann", "--json")[0]
    assert (heat["title"], heat["runtime"], heat["movielens"]) == ("Heat", 167, 1)
    assert all(film["runtime"] <= 110 for film in run("recommend", "--max-minutes", 110, "--json"))


def test_running_it_again_refreshes_imdb_and_a_later_library_gets_it_too(site, run, small_edition):
    run("data", "get", "imdb")
    site.files["title.basics.tsv.gz"] = gzip.compress(IMDB["title.basics"].replace(b"Conclave", b"Renamed"))
    run("data", "get", "imdb")
    assert run("search", "tt20215234", "--json")[0]["title"] == "Renamed"
    run("data", "use", small_edition)
    assert run("search", "tt20215234", "--json")[0]["title"] == "Renamed"


def test_a_folder_of_imdb_files_does_not_duplicate_films_without_ids(run, tmp_path, small_edition):
    (small_edition / "links.csv").unlink()
    run("data", "use", small_edition)
    for name, data in IMDB.items():
        (tmp_path / f"{name}.tsv").write_bytes(data)
    run("data", "use", tmp_path)
    assert [(film["imdb"], film["movielens"]) for film in run("search", "heat", "--json")] == [("tt0113277", 1)]


def test_imdbs_title_replaces_a_working_title_which_still_finds_the_film(run, tmp_path):
    working_title = "Avengers: Infinity War - Part II"
    films = (*FILMS, (13, f"{working_title} (2019)", "Action", 4154796), (14, "Lost: Pilot (2004)", "Drama", 636289))
    run("data", "use", write_movielens(tmp_path / "edition", films))
    run("rate", f"{working_title} (2019)", 4)
    for name, data in imdb_files(
        (4154796, "movie", "Avengers: Endgame", "Avengers: Endgame", 0, 2019, 900_000, "Joe Russo"),
        (636289, "tvEpisode", "Pilot", "Pilot", 0, 2004, 9000, "J.J. Abrams"),
    ).items():
        (tmp_path / f"{name}.tsv").write_bytes(data)
    run("data", "use", tmp_path)

    for typed in (working_title, "Avengers: Endgame"):
        assert run("search", typed, "--json")[0]["title"] == "Avengers: Endgame"
    assert run("search", "tt0636289", "--json")[0]["title"] == "Lost: Pilot"
    (tmp_path / "log.csv").write_text(f"Title,Year,Watched\n{working_title},2019,2020-01-01\n")
    run("import", tmp_path / "log.csv")
    assert [(each["title"], each["movielens"]) for each in run("diary", "list", "--json")] == [
        ("Avengers: Endgame", 13)
    ]

    run("data", "remove", "imdb")
    assert [each["title"] for each in run("diary", "list", "--json")] == [working_title]


def test_a_missing_network_is_reported(fails, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MATINEE_MOVIELENS_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        assert "Could not reach" in fails()


def test_a_missing_file_is_reported(site, fails):
    assert "404" in fails("ml-1m")


def test_a_redirect_is_followed(site, run, monkeypatch):
    monkeypatch.setenv("MATINEE_MOVIELENS_URL", f"{site.address}/moved")
    assert run("data", "get", "ml-32m", "--json")["films"] == len(FILMS)


def test_a_proxy_is_honoured(site, run, monkeypatch):
    monkeypatch.setenv("MATINEE_MOVIELENS_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("http_proxy", site.address)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    run("data", "get", "ml-32m")
    assert site.requests[0][0] == "http://127.0.0.1:9/ml-32m.zip"


def test_a_cut_or_stalled_download_resumes_where_it_stopped(site, fails, run, monkeypatch):
    site.cuts = [500, 0, 0]
    assert "was interrupted" in fails()
    site.cuts, site.stall = [0] * 9, 60
    with monkeypatch.context() as briefly:
        briefly.setattr(download, "STALL_SECONDS", 0.1)
        assert "stalled" in fails()
    site.cuts, site.stall = [], 0
    site.requests.clear()
    run("data", "get", "ml-32m")
    assert site.requests[0] == ("/ml-32m.zip", "bytes=500-")


def test_a_server_that_ignores_range_starts_it_over(site, run):
    site.cuts, site.honours_range = [500], False
    assert run("data", "get", "ml-32m", "--json")["films"] == len(FILMS)


def test_half_of_yesterdays_file_is_not_joined_to_todays(site, fails, run):
    site.cuts = [60, 0, 0]
    fails("imdb")
    site.files["title.ratings.tsv.gz"] = gzip.compress(IMDB["title.ratings"].replace(b"7.5", b"8.5"))
    run("data", "get", "imdb")
    assert run("search", "conclave", "--json")[0]["year"] == 2024


def test_a_wrong_checksum_discards_the_download(site, fails, home):
    site.files["ml-32m.zip"] += b"x"
    assert "checksum" in fails()
    assert not list(home.downloads.iterdir())


def test_too_little_space_is_noticed_first(site, fails, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: shutil._ntuple_diskusage(10**9, 10**9, 100))
    assert "free space" in fails()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_disk_that_fills_while_downloading_is_reported(site, fails, home):
    home.prepare(home.downloads)
    (home.prepare(home.downloads / "ml-32m") / "ml-32m.zip.part").symlink_to("/dev/full")
    assert "disk filled" in fails()


def test_a_disk_that_fills_while_compiling_keeps_the_download(site, fails, run, monkeypatch):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as for_now:
        for_now.setattr("engine.library.contents.save_arrays", full)
        assert "No space left" in fails()
        assert "No space left" in fails("imdb")
    site.requests.clear()
    run("data", "get", "all")
    assert [path for path, _ in site.requests] == ["/ml-32m.zip.md5", "/title.crew.tsv.gz", "/name.basics.tsv.gz"]
    assert run("search", "conclave", "--json")[0]["year"] == 2024


def test_a_zip_with_paths_that_point_outside_is_refused(site, fails, tmp_path):
    packed = io.BytesIO(site.files["ml-32m.zip"])
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("../../escaped.txt", "x")
    site.publish("ml-32m.zip", packed.getvalue())
    assert "points outside" in fails()
    assert not list(tmp_path.rglob("escaped.txt"))


def test_a_damaged_imdb_file_is_the_only_one_discarded(site, fails, home):
    site.files["title.basics.tsv.gz"] = site.files["title.basics.tsv.gz"][:-20]
    assert "title.basics.tsv.gz is damaged" in fails("imdb")
    assert sorted(path.name for path in (home.downloads / "imdb").iterdir()) == ["title.ratings.tsv.gz"]


def test_a_kill_while_compiling_leaves_the_old_library_and_needs_no_second_download(site, run, home):
    async def stop_halfway():
        async with contextlib.aclosing(run_job(home, Get("ml-32m"))) as events:
            async for event in events:
                if "Clustering" in event.step:
                    return

    asyncio.run(stop_halfway())
    assert ActiveLibrary(home).ready().name == "starter"
    site.requests.clear()
    assert run("data", "get", "ml-32m", "--json")["name"] == "ml-32m"
    assert [path for path, _ in site.requests] == ["/ml-32m.zip.md5"]
    assert len(list(home.libraries.glob("library-*"))) == 2


def test_old_libraries_do_not_pile_up(run, tmp_path, home):
    for name in "abc":
        run("data", "use", write_movielens(tmp_path / name))
    assert [each["name"] for each in run("data", "list", "--json")] == ["c", "b", "starter"]
    run("data", "use", "starter")
    run("data", "remove", "c")
    assert len(list(home.libraries.glob("library-*"))) == 1


@pytest.mark.parametrize("names_versions", [True, False])
def test_only_the_changed_file_is_fetched_again_when_a_server_ignores_if_range(site, fails, run, names_versions):
    site.honours_if_range, site.names_versions = False, names_versions
    site.cuts = [10**6, 60, 0, 0]
    fails("imdb")
    changed = IMDB["title.basics"].replace(b"Conclave", b"Another Name")
    site.files["title.basics.tsv.gz"] = gzip.compress(changed, compresslevel=0)
    site.requests.clear()
    run("data", "get", "imdb")
    assert run("search", "tt20215234", "--json")[0]["title"] == "Another Name"
    assert Counter(path for path, _ in site.requests) == {
        "/title.basics.tsv.gz": 2,
        "/title.crew.tsv.gz": 1,
        "/name.basics.tsv.gz": 1,
    }


@pytest.mark.parametrize("has_checksum", [True, False])
def test_an_edition_joined_from_two_versions_is_fetched_again(site, run, home, has_checksum):
    site.honours_if_range = site.names_versions = False
    site.publish("ml-1m.zip", site.files["ml-32m.zip"])
    if not has_checksum:
        del site.files["ml-1m.zip.md5"]
    (home.prepare(home.prepare(home.downloads) / "ml-1m") / "ml-1m.zip.part").write_bytes(bytes(400))
    assert run("data", "get", "ml-1m", "--json")["films"] == len(FILMS)
    assert [wanted for path, wanted in site.requests if path == "/ml-1m.zip"] == ["bytes=400-", None]


@pytest.mark.parametrize("status", [503, 403, 429])
def test_the_pinned_hash_is_used_when_the_published_one_is_unavailable(site, fails, run, monkeypatch, status):
    site.statuses["ml-32m.zip.md5"] = status
    assert "wrong checksum" in fails()
    pinned = OFFERS["ml-32m"]._replace(md5=hashlib.md5(site.files["ml-32m.zip"]).hexdigest())
    monkeypatch.setitem(OFFERS, "ml-32m", pinned)
    assert run("data", "get", "ml-32m", "--json")["films"] == len(FILMS)


@pytest.mark.parametrize(
    ("trusted", "host", "days_left", "cause"),
    [
        (True, "127.0.0.1", -1, "certificate of 127.0.0.1 has expired"),
        (True, "other.test", 30, "cannot be trusted (IP address mismatch"),
        (False, "127.0.0.1", 30, "cannot be trusted (unable to get local issuer"),
        (True, "127.0.0.1", 30, None),
    ],
)
def test_a_bad_certificate_is_reported_and_imdb_is_still_fetched(
    site, run, refused, monkeypatch, tmp_path, trusted, host, days_left, cause
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host, not_after=datetime.now(UTC) + timedelta(days_left)).configure_cert(tls)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    with serving(monkeypatch, ["MATINEE_MOVIELENS_URL"], tls) as secure:
        secure.files = site.files
        if cause is None:
            assert run("data", "get", "all", "--json")["name"] == "ml-32m"
            return
        message = refused("data", "get", "all")
        assert not secure.requests
    assert cause in message and "data get all --from FILE_OR_ADDRESS" in message
    assert "Could not reach" not in message
    assert run("search", "conclave", "--json")[0]["year"] == 2024


def test_getting_all_fetches_only_what_failed_when_it_is_run_again(site, run, refused):
    site.statuses["ml-32m.zip"] = 503
    assert "ml-32m: The server answered 503" in refused("data", "get", "all")
    site.statuses.clear()
    site.requests.clear()
    run("data", "get", "all")
    assert [path for path, _ in site.requests] == ["/ml-32m.zip", "/ml-32m.zip.md5"]


@given(st.data())
def test_damaged_imdb_files_give_films_or_a_message(tmp_path, data):
    broken = data.draw(st.sampled_from(sorted(IMDB)))
    for name, content in IMDB.items():
        (tmp_path / f"{name}.tsv").write_bytes(data.draw(damaged(content)) if name == broken else content)
    with contextlib.suppress(MatineeError):
        titles = read_imdb(tmp_path, np.array([113277]), silent).titles
        assert all(
            0 < number < 1 << 31 and (each.score is None or 0 <= each.score <= 10) and each.votes >= 0
            for number, each in titles.items()
        )


def test_unreadable_trusted_certificates_are_reported(site, refused, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert "SSL_CERT_FILE" in refused("data", "get", "ml-32m")
    assert not site.requests


def test_a_download_that_is_not_a_data_set_is_discarded_when_no_checksum_vouches_for_it(site, run, refused):
    edition, site.files = site.files["ml-32m.zip"], {"ml-1m.zip": b"<html>Sign in to this network</html>"}
    refused("data", "get", "ml-1m")
    site.files["ml-1m.zip"] = edition
    assert run("data", "get", "ml-1m", "--json")["films"] == len(FILMS)
