import pytest

from engine.sources.remote.replies import shown_paths

EXPORT = """<videodb>
<movie><title>Heat</title><year>1995</year><id>949</id>
<filenameandpath>stack:///films/Heat,, 1.avi , /films/Heat,, 2.avi</filenameandpath></movie>
<movie><title>Alien</title><premiered>1979-05-25</premiered>
<filenameandpath>smb://sam:s3@cret@nas/Alien.mkv|Cookie=s3cret</filenameandpath></movie>
<movie><title>Fargo?</title><id>tt0116282</id><filenameandpath>plugin://player/?token=s3cret</filenameandpath></movie>
<tvshow><title>Casino</title><year>1995</year></tvshow>
</videodb>"""


def test_an_export_gives_parts_in_order_and_paths_without_secrets(run, tmp_path):
    (tmp_path / "videodb.xml").write_text(EXPORT)
    run("source", "add", "kodi", tmp_path / "videodb.xml")
    assert {film["title"]: film["paths"] for film in run("source", "show", "kodi", "--json")["films"]} == {
        "Heat": ["/films/Heat, 1.avi", "/films/Heat, 2.avi"],
        "Alien": ["smb://nas/Alien.mkv"],
        "Fargo": [],
    }


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rar://smb%3a%2f%2fsam%3as3cret%40nas%2fa.rar/a.avi", "rar://smb%3a%2f%2fnas%2fa.rar/a.avi"),
        (
            "bluray://udf%3a%2f%2fsmb%253a%252f%252fsam%253as3cret%2540nas%252fa.iso%2f/1.mpls",
            "bluray://udf%3a%2f%2fnas%252fa.iso%2f/1.mpls",
        ),
    ],
)
def test_an_address_inside_another_loses_its_password_too(address, shown):
    assert shown_paths(address) == (shown,)


@pytest.mark.parametrize(
    "content",
    [None, "", EXPORT[:200], "<movie/>", "SQLite format 3\0 and no more", '<?xml version="1.0" encoding="x"?><a/>'],
)
def test_a_missing_or_damaged_file_keeps_the_last_list(run, refused, tmp_path, content):
    path = tmp_path / "videodb.xml"
    path.write_text(EXPORT)
    run("source", "add", "kodi", path)
    path.unlink() if content is None else path.write_text(content)
    assert ("no file" if content is None else "as a Kodi library") in refused("source", "refresh")
    assert run("source", "list", "--json")[0]["film_count"] == 3
