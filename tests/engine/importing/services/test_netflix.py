"""Netflix's files. Every row here is made up."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AmbiguousFileError, MatineeError
from tests.engine.importing.support import summaries
from tests.support import damaged, examples, films, unsaved

HISTORY = """Title,Date
Pulp Fiction,3/25/16
Fargo: Season 1: The Crocodile's Dilemma,3/24/16
Bodyguard: Episode 2,3/23/16
Star Trek: First Contact,3/22/16
Hamlet,3/21/16
Nothing Known At All,3/20/16
,3/19/16
"""
ACTIVITY = """Profile Name,Start Time,Duration,Title,Supplemental Video Type,Bookmark
Ann,2016-06-01 20:00:00,02:30:00,Pulp Fiction,,02:30:00
Ann,2016-03-03 02:00:00,01:30:00,Pulp Fiction,,02:30:00
Ann,2016-03-02 02:00:00,01:00:00,Pulp Fiction,,01:00:00
Ann,2016-03-01 20:00:00,00:02:00,Forrest Gump,TRAILER,00:02:00
Ann,2016-03-01 19:00:00,00:04:00,Toy Story,,00:04:00
Ann,2016-02-01 20:00:00,00:50:00,Fargo: Staffel 1: Das Krokodil (Folge 1),,00:50:00
Bo,2016-02-01 20:00:00,02:00:00,Jurassic Park,,02:00:00
"""
THUMBS = """Profile Name,Title Name,Rating Type,Star Value,Thumbs Value,Event Utc Ts
Ann,Pulp Fiction,thumb,,2,2016-06-02 10:00:00
Ann,Fargo,thumb,,2,2016-06-02 10:00:00
Ann,Forrest Gump,thumb,,1,2016-06-02 10:00:00
Ann,Toy Story,star,4,,2016-06-02 10:00:00
"""
MY_LIST = (
    "Profile Name,Title Name,Country,Utc Title Add Date\nAnn,Groundhog Day,XX,2016-01-01\nBo,Jumanji,XX,2016-01-01\n"
)


@pytest.fixture
def account(tmp_path):
    (folder := tmp_path / "account/CONTENT_INTERACTION").mkdir(parents=True)
    searches = "Profile Name,Title,Date\nAnn,Casino,2016-01-01\n"
    for name, text in {
        "ViewingActivity": ACTIVITY,
        "Ratings": THUMBS,
        "MyList": MY_LIST,
        "SearchHistory": searches,
    }.items():
        (folder / f"{name}.csv").write_text(text)
    return folder.parent


def test_only_clear_films_are_added_and_the_rest_is_listed(me, take):
    report = take("NetflixViewingHistory.csv", HISTORY)
    assert summaries(me) == {"Pulp Fiction": "2016-03-25", "Star Trek: First Contact": "2016-03-22"}
    assert [each.kind.name for each in report.skipped] == ["TELEVISION"] * 2 + ["UNCLEAR"] * 3
    assert "Hamlet (1996)" in report.skipped[2].reason


def test_a_history_is_recognised_with_its_columns_reordered(me, take):
    take("NetflixViewingHistory.csv", "Date,Seen with,Title\n3/25/16,Bo,Pulp Fiction\n3/24/16,,Show: Season 1: One\n")
    assert summaries(me) == {"Pulp Fiction": "2016-03-25"}


@pytest.mark.parametrize(("watched", "year"), [("1/20/2012", 2010), ("1/20/2008", 1969)])
def test_the_date_watched_chooses_between_namesakes(me, take, watched, year):
    take("NetflixViewingHistory.csv", f"Title,Date\nTrue Grit,{watched}\n")
    assert films(me)["True Grit"]["year"] == year


def test_an_account_download_imports_one_profiles_viewings_thumbs_and_list(me, take, account, zone):
    zone("PST8")
    with pytest.raises(AmbiguousFileError, match="--viewer Ann or --viewer Bo"):
        take(account)
    with pytest.raises(AmbiguousFileError, match=r"(?s)series of the same name.*Forrest Gump.*Toy Story") as question:
        take(account, viewer="ann")
    assert "Pulp Fiction" not in str(question.value)
    report = take(account, viewer="ann", unknown="add")
    assert summaries(me) == {
        "Pulp Fiction": "2016-06-01, 2016-03-01, liked",
        "Forrest Gump": "hidden",
        "Toy Story": "4*",
        "Groundhog Day": "watchlist",
    }
    kinds = ["SAME_VIEWING", "TRAILER", "SAMPLED", "TELEVISION", "OTHER_VIEWER", "TELEVISION", "OTHER_VIEWER"]
    assert (report.rows, [each.kind.name for each in report.skipped]) == (13, kinds)
    zone("UTC0")
    take(account, unknown="add")
    assert len(films(me)["Pulp Fiction"]["viewings"]) == 2


def test_thumbs_and_list_entries_that_may_be_series_can_be_left_out(me, take, account):
    take(account, viewer="Ann", unknown="skip")
    assert list(summaries(me)) == ["Pulp Fiction"]


def test_a_part_or_the_movie_is_not_taken_for_television(me, take):
    titles = [
        "Kill Bill: Bölüm 1",
        "Kill Bill: Teil 2",
        "Top Gun: The Movie",
        "Top Gun: Season 1: One",
        "Dark: Bölüm 1",
    ]
    report = take("NetflixViewingHistory.csv", "Title,Date\n" + "".join(f"{title},3/25/16\n" for title in titles))
    assert summaries(me) == {"Top Gun": "2016-03-25"}
    assert [each.reason for each in report.skipped] == [
        "it may be Kill Bill: Vol. 1 (2003)",
        "it may be Kill Bill: Vol. 2 (2004)",
        "television",
        "television",
    ]


@examples(100)
@given(st.data())
def test_a_damaged_file_adds_only_films_of_the_library(starter, take, data):
    name, text = data.draw(
        st.sampled_from([("NetflixViewingHistory", HISTORY), ("Activity", ACTIVITY), ("Ratings", THUMBS)])
    )
    me = unsaved(starter)
    try:
        report = take(f"{name}.csv", data.draw(damaged(text.encode())), into=me, viewer="Ann", unknown="add")
    except MatineeError:
        assert not me.profile.records
    else:
        assert report.sources != ("Netflix",) or not (report.unmatched or report.doubtful)


def test_every_row_of_the_real_files_is_accounted_for(shared, starter, take):
    paths = [*(shared / "services/netflix").iterdir(), *(shared / "services").glob("*.csv")]
    assert len(paths) > 5
    for path in paths:
        answers = {"viewer": "Profile 1", "unknown": "add"} if path.is_dir() else {"encoding": "cp1252"}
        tables = [each.read_text("latin-1").split("\n") for each in (path.rglob("*.csv") if path.is_dir() else [path])]
        report = take(path, into=unsaved(starter), **answers)
        assert report.rows == sum(len(list(filter(None, csv.reader(lines)))) - 1 for lines in tables), path.name
        assert not report.odd_cells
