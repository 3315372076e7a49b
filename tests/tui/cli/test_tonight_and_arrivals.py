from click.testing import CliRunner

from tests.support import add_source
from tui.cli.root import matinee


def test_tonight_with_others_picks_from_anybodys_watchlist_what_nobody_has_seen(run, refused):
    run("guest", "add", "Sam")
    assert "No film on anybody's watchlist" in refused("tonight", "--with", "Sam")
    for title in ("heat", "alien"):
        run("watchlist", "add", title)
    run("rate", "alien", 4, "--profile", "Sam")
    run("watchlist", "add", "toy story", "--profile", "Sam")
    picked = [run("tonight", "--with", "Sam", "--json") for _ in range(5)]
    assert {each["title"] for each in picked} <= {"Heat", "Toy Story"}
    assert set(picked[0]["people"]) == {"default", "Sam"}
    assert "Toy Story" in run("tonight", "genre:animation", "--with", "Sam")
    for title in ("alien", "jaws"):
        run("list", "add", "Scary ones", title)
    assert "Jaws" in run("tonight", "--list", "scary ones", "--with", "Sam")


def test_an_arrival_is_told_once_to_each_person_who_wants_the_film(run, tmp_path):
    def arrives(folder, name):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / name).touch()
        add_source(tmp_path / folder)

    def news(*more):
        return CliRunner().invoke(matinee, ["watchlist", "list", *more]).stderr.strip()

    run("profile", "add", "club")
    for title in ("heat", "fargo"):
        run("watchlist", "add", title)
    run("watchlist", "add", "Conclave (2024)", "--new")
    run("watchlist", "add", "fargo", "--profile", "club")
    arrives("nas", "Heat (1995).mkv")
    assert [news(), news()] == ["Now available from your watchlist: Heat (1995) on nas.", ""]
    arrives("usb", "Heat (1995).mkv")
    arrives("nas", "Alien (1979).mkv")
    assert news() == ""
    run("watchlist", "add", "alien")
    arrives("usb", "Fargo (1996).mkv")
    arrives("nas", "Conclave (2024).mkv")
    assert news() == "Now available from your watchlist: Fargo (1996) on usb, Conclave (2024) on nas."
    assert news("--profile", "club") == "Now available from your watchlist: Fargo (1996) on usb."
    arrives("usb", "Conclave (2024).mkv")
    assert news() == ""
