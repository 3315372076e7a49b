"""Logs as people keep them, and the files of other diaries."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AmbiguousFileError, MatineeError
from tests.engine.importing.support import summaries
from tests.support import damaged, examples, films, unsaved

FILES = {
    "simkl.csv": {"Heat": "4*, 2024-03-25 Long but good", "Alien": "watchlist"},
    "yamtrack.csv": {"Heat": "4*, 2024-03-25"},
    "checklist.md": {"Heat": "watchlist", "Fargo": "seen", "Casino": "seen"},
    "table.md": {"Heat": "4*", "Alien": "5*"},
    "not-yet-watched.csv": {"Heat": "4*, 2024-01-22", "Jaws": "3.5*, 2024-01-23", "Alien": "watchlist"},
    "odd-score.csv": {"Heat": "4*, 2024-01-22", "Jaws": "2024-01-23 Rating: DNF", "Alien": "2024-01-24 Rating: 4+"},
    "notion-dates.csv": {
        "Heat": "4*, 2024-03-05",
        "Jaws": "3*, 2024-03-06 Seen: March 6, 2024 → March 7, 2024",
        "Casino": "3*, 2024-03-08",
    },
    "movary": {"Heat": "4*, 2024-03-25"},
    "icheckmovies.csv": {"Heat": "2024-03-25"},
    "date-completed.csv": {"Heat": "2024-01-22", "Jaws": "watchlist"},
    "checkins.csv": {"Heat": "2019-05-04 Outdoor screening"},
    "trakt": {"Heat": "2024-03-25 The diner scene holds up."},
    "double-scrobble.json": {"Heat": "2024-03-25"},
    "first-line-no-year.txt": dict.fromkeys(("Jaws", "Heat", "Alien", "Fargo", "Casino"), "seen"),
    "scores-in-list.txt": {"Heat": "4*", "Alien": "4.5*"},
    "Otto watch log.csv": {"Heat": "2024-03-15 great"},
}
TYPED = {
    "notion.csv": (
        'Name,Created,Rating,Status,Watched\nHeat,"January 2, 2024 9:01 PM",⭐️⭐️⭐️⭐️,Done,"January 5, 2024"\nAlien,"January 2, 2024 9:02 PM",,Not started,\n',
        {"Heat": "4*, 2024-01-05", "Alien": "watchlist"},
    ),
    "sheets.csv": (
        ",,,,\n,My 2024 movies,,,\n,#,Movie,When I saw it,Verdict /10\n,1,Heat (1995),1/15/2024,9\n,2,Alien (1979),2/3/2024,6\n",
        {"Heat": "4.5*, 2024-01-15", "Alien": "3*, 2024-02-03"},
    ),
    "actors.csv": (
        'Title,Year,Stars,Night\nHeat,1995,"Al Pacino, Robert De Niro",2024-01-05\n',
        {"Heat": "2024-01-05"},
    ),
    "french.csv": (
        "Titre;Année;Vu le;Note /20;Avis\nHeat;1995;5 janvier 2024;16;Très bon\n",
        {"Heat": "4*, 2024-01-05 Très bon"},
    ),
    "japanese.csv": ("題名,公開年,鑑賞日,評価\nHeat,1995,2024年3月5日,★★★★☆\n", {"Heat": "4*, 2024-03-05"}),
    "headless.csv": (
        "2024-01-05,Heat,great heist\n2024-01-06,Alien,scary\n",
        {"Heat": "2024-01-05 great heist", "Alien": "2024-01-06 scary"},
    ),
    "public.csv": ("Title,Year,Runtime,IMDb,Rotten Tomatoes,Rating\nHeat,1995,99,8.3,88%,4\n", {"Heat": "4*"}),
    "grades.csv": ("Title,Year,Grade\nHeat,1995,A-\n", {"Heat": "undated Grade: A-"}),
    "commas.csv": (
        "Title,Year,Rating,Note\nParis, Texas,1984,4,slow, lovely\n",
        {"Paris, Texas": "4*, undated slow, lovely"},
    ),
    "months.csv": ("Title,Year,Date\nJanuary,,\nHeat,1995,2024-01-05\n", {"Heat": "2024-01-05"}),
    "ticks.csv": ("Movie,Year,Done?\nHeat,1995,TRUE\nAlien,1979,FALSE\n", {"Heat": "seen", "Alien": "watchlist"}),
    "notes.txt": (
        "Movies 2024\n\nJanuary\nJan 5 - Heat (1995) - 4/5 - the diner\n\nFebruary\n2 Feb: Fargo 8/10\n\nTo watch:\nJaws\n",
        {"Heat": "4*, 2024-01-05 the diner", "Fargo": "4*, 2024-02-02", "Jaws": "watchlist"},
    ),
    "ticked.txt": ("Films\n\t◦\tHeat\n\t✓\tAlien\n", {"Heat": "watchlist", "Alien": "seen"}),
    "numbered.txt": (
        "My top 3\n1. 12 Angry Men (1957)\n2) Apollo 13\n3. Heat 1995\n",
        dict.fromkeys(("12 Angry Men", "Apollo 13", "Heat"), "seen"),
    ),
    "dashes.txt": (
        "Heat - 1995 - 8\nAlien: 9\nFargo - 7 - cold\n",
        {"Heat": "4*", "Alien": "4.5*", "Fargo": "3.5*, undated cold"},
    ),
    "remarks.txt": ('"Jaws" (1975): scary, watched on 5 March 2024\n', {"Jaws": "2024-03-05 scary"}),
    "obsidian.md": (
        "---\ntags: [film]\n---\n## 2024\n- [[Heat (1995)]] ⭐⭐⭐⭐\n\t- the diner\n- [[Films/Alien|Alien]] (1979) — 2024-03-16 — **9/10**\n- ~~Fargo~~\n\n## Watchlist\n- *Jaws* (1975)\n- [ ] Casino\n",
        {
            "Heat": "4*, undated the diner",
            "Alien": "4.5*, 2024-03-16",
            "Fargo": "seen",
            "Jaws": "watchlist",
            "Casino": "watchlist",
        },
    ),
    "reviews.md": (
        "# Reviews\n\n## Heat (1995)\n\nWatched: 2024-03-15\nRating: 4/5\n\nAbout work.\n",
        {"Heat": "4*, 2024-03-15 About work."},
    ),
    "tables.md": (
        "## May\n\n| Film | ⭐ |\n|--|--|\n| **Heat** (1995) | 4 |\n\n## June\n\n| Film | ⭐ |\n|--|--|\n| [[Alien]] | 5 |\n\n## To watch\n\n| Film | Year |\n|--|--|\n| Jaws | 1975 |\n",
        {"Heat": "4*", "Alien": "5*", "Jaws": "watchlist"},
    ),
    "note.csv": ("Title,Year,Note\nHeat,1995,not seen in years\n", {"Heat": "undated not seen in years"}),
    "ragged.md": ("| Title | Year | Rating |\n|--|--|\n| **Heat** | 1995 | 4 |\n", {"Heat": "4*"}),
    "yearless-date.txt": ("12/25 - Heat (1995)\n", {"Heat": "undated Seen: 12/25"}),
    "mine.json": (
        '[{"title":"Heat","year":1995,"rating":4,"watched":true},{"title":"Alien","watched":false}]',
        {"Heat": "4*", "Alien": "watchlist"},
    ),
    "SimklBackup.json": (
        json.dumps(
            {
                "movies": [
                    {
                        "status": "completed",
                        "last_watched_at": "1970-01-01T00:00:01Z",
                        "memo": {"text": "Long"},
                        "movie": {"title": "Heat", "year": 1995},
                    }
                ],
                "shows": [{"status": "completed", "show": {"title": "Fargo", "year": 2014}}],
                "anime": [
                    {
                        "status": "completed",
                        "user_rating": 9,
                        "anime_type": "movie",
                        "show": {"title": "Akira", "year": 1988},
                    }
                ],
            }
        ),
        {"Heat": "undated Long", "Akira": "4.5*"},
    ),
    "movary-watchlist.csv": (
        "title,year,tmdbId,imdbId,addedAt\nHeat,1995,949,tt0113277,2024-03-25 20:00:00\n",
        {"Heat": "watchlist"},
    ),
    "checks.csv": (
        "title,year,imdburl,checked,favorite,disliked,watchlist\nHeat,1995,tt0113277,no,no,no,yes\nAlien,1979,tt0078748,yes,yes,no,no\nJaws,1975,tt0073195,no,no,no,no\n",
        {"Heat": "watchlist", "Alien": "seen, liked"},
    ),
}


def check_once_and_undo(me, bring, expected):
    report = bring()
    assert summaries(me) == expected
    revision = me.profile.revision
    again = bring()
    assert (again.added, again.updated, again.rows, me.profile.revision) == (0, 0, report.rows, revision)
    me.profile.undo()
    assert not summaries(me)


@pytest.mark.parametrize("name", FILES)
def test_other_peoples_logs(me, take, files, name, zone):
    zone("UTC0")
    check_once_and_undo(me, lambda: take(files / "logs" / name), FILES[name])


@pytest.mark.parametrize("name", TYPED)
def test_logs_as_people_keep_them(me, take, name):
    text, expected = TYPED[name]
    check_once_and_undo(me, lambda: take(name, text), expected)


def test_other_media_are_skipped_by_type_and_a_film_is_found_by_its_id(me, take, files):
    report = take(files / "logs/yamtrack.csv")
    assert [each.kind.name for each in report.skipped] == ["TELEVISION", "OTHER_MEDIUM", "GAME"]
    assert (films(me)["Heat"]["year"], report.doubtful) == (1995, ())


def test_two_columns_that_could_be_the_rating_are_a_question(me, take, files):
    with pytest.raises(AmbiguousFileError, match="--column rating=rating or --column rating=star"):
        take(files / "logs/douban.csv")
    take(files / "logs/douban.csv", column=["rating=star"])
    assert summaries(me) == {"盗火线": "1*, 2024-03-25", "异形": "2*, 2024-03-26"}
    assert films(me)["盗火线"]["year"] == 1995


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("videodb.xml", None),
        ("page.txt", "<html><body><ul><li>Heat (1995)</li></ul></body></html>"),
        ("shopping.txt", "- milk\n- eggs\n- washing powder\n- bin bags\n"),
        ("essay.txt", "It was late in the year and all of us went along with what was said.\n" * 3),
        ("people.csv", "First,Last,Born\nAnn,Lee,1985\nBo,Ray,1990\n"),
        ("settings.json", '{"theme": "dark", "recent": ["Heat"]}'),
    ],
)
def test_a_file_that_is_not_a_film_log_is_refused(me, take, files, name, text):
    with pytest.raises(MatineeError, match=name):
        take(name if text else files / "logs" / name, text)
    assert not summaries(me)


def test_a_comment_with_no_play_before_it_is_a_note_with_no_date(me, take, files):
    take(files / "logs/trakt/comments-movies.json")
    assert summaries(me) == {"Heat": "undated The diner scene holds up."}


_MARKERS = st.sampled_from(["", "- ", "* ", "• ", "7. ", "- [x] "])
_SCORES = st.sampled_from([" 8/10", " - 4/5", " ★★★★", " [4]", " — 4 stars", ": 4"])
_TITLES = [
    "Heat (1995)",
    "Paris, Texas (1984)",
    "12 Angry Men (1957)",
    "2001: A Space Odyssey (1968)",
    "Apollo 13 (1995)",
]


@examples(40)
@given(
    st.lists(st.sampled_from(_TITLES), min_size=1, unique=True),
    _MARKERS,
    _SCORES,
    st.sampled_from(["txt", "md"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_a_list_says_the_same_however_it_is_typed(starter, take, titles, marker, score, ending, newline):
    take(f"list.{ending}", newline.join(marker + title + score for title in titles), into=(me := unsaved(starter)))
    assert summaries(me) == {title[:-7]: "4*" for title in titles}


@examples(60)
@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters='",'), max_size=12),
        min_size=3,
        max_size=3,
    )
)
def test_an_unreadable_cell_never_causes_its_row_to_be_skipped(starter, take, cells):
    text = "Title,Year,Rating,Date\nHeat," + ",".join(cells) + "\nAlien,1979,4,2024-01-01"
    answers = {"column": ["rating=Rating", "date=Date"], "scale": "5", "dates": "day-first", "kind": "watched"}
    report = take("mine.csv", text, into=unsaved(starter), **answers)
    assert (report.added, report.skipped) == (2, ())


@examples(400)
@given(st.data())
def test_a_damaged_log_is_read_once_or_refused(starter, take, files, data):
    name, me = data.draw(st.sampled_from([*TYPED, *(name for name in FILES if "." in name)])), unsaved(starter)
    whole = TYPED[name][0].encode() if name in TYPED else (files / "logs" / name).read_bytes()
    try:
        first = take(name, data.draw(damaged(whole)), into=me)
    except MatineeError:
        assert not me.profile.records
    else:
        assert take(name, into=me).already_there + len(first.skipped) == first.rows
