"""New rows are simply added. Whatever would be changed or removed is listed first, and the person chooses."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AmbiguousFileError
from engine.exporting.exporter import export
from engine.importing.changes import DiaryField
from engine.profiles.editing.drafts import Drafts
from engine.profiles.store.draft_rows import complete
from engine.profiles.viewing import FIELDS, Viewing
from tests.engine.importing.support import DIARY, IMDB, RATINGS, SAMPLES, WATCHED, viewing_dates
from tests.support import bring, examples, exported, films, unsaved

HEADER = "Title,Year,Rating,Date,Note,Tags,Watched\n"
HEAT, FARGO = "Heat,1995,4,2024-03-15,teh diner,cinema,yes\n", "Fargo,1996,3,2024-04-20,cold,,yes\n"
REST = FARGO + "Alien,1979,,,,,no\n"
JAWS = "Jaws,1975,5,2025-02-01,,,yes\n"
NETFLIX = 'Title,Date\n"Pulp Fiction","01/02/2024"\n'


def diary(diarist):
    """All that a person sees of a profile."""
    kept = ("stars", "rated_at", "seen", "watchlist", "watchlist_since", "watchlist_note", "liked", "lists")
    return {
        (film["title"], film["year"]): (
            {name: film[name] for name in kept},
            sorted(json.dumps(viewing) for viewing in film["viewings"]),
        )
        for film in exported(diarist)["films"]
    }


def changes(report):
    return [(change.film.title, change.field, change.before, change.after) for change in report.changes]


def only_viewing(me, title):
    (viewing,) = me.linked.record(me.finder.exactly(title)).viewings
    return viewing


@pytest.fixture
def sheet(take):
    return lambda text, name="log.csv", **answers: take(name, text, **answers)


@pytest.fixture
def asked(me, sheet):
    """Import a file that must raise the question and change nothing. Returns the differences that it lists."""

    def ask(text, name="log.csv", **answers):
        revision = me.profile.revision
        with pytest.raises(AmbiguousFileError, match=r"(?s)--earlier keep.*--earlier replace") as question:
            sheet(text, name, **answers)
        me.profile.refresh()
        assert me.profile.revision == revision
        return question.value.details

    return ask


@pytest.mark.parametrize(
    ("second", "listed"),
    [
        (REST, ["Heat (1995): rating ★★★★ → none", "Heat (1995), 2024-03-15: viewing removed"]),
        (HEAT + FARGO, ["Alien (1979): watchlist yes → no"]),
        (HEAT.replace("teh diner", "") + REST, ["Heat (1995), 2024-03-15: note “teh diner” → none"]),
        (HEAT.replace("teh", "the") + REST, ["Heat (1995), 2024-03-15: note “teh diner” → “the diner”"]),
        (HEAT.replace("cinema", "") + REST, ["Heat (1995), 2024-03-15: tags “cinema” → none"]),
        (
            HEAT.replace(",4,", ",1,") + REST,
            ["Heat (1995): rating ★★★★ → ★", "Heat (1995), 2024-03-15: stars ★★★★ → ★"],
        ),
    ],
)
@pytest.mark.parametrize("name", ["log.csv", "log (1).csv", "partner.csv"])
def test_a_difference_is_listed_and_nothing_changes_until_the_person_chooses(
    me, starter, sheet, asked, name, second, listed
):
    sheet(HEADER + HEAT + REST)
    before = diary(me)
    assert asked(HEADER + second + JAWS, name) == listed
    assert sheet(None, name, earlier="keep").added == 1
    assert {film: entry for film, entry in diary(me).items() if film[0] != "Jaws"} == before
    revision = me.profile.revision
    assert (sheet(None, name).added, me.profile.revision) == (0, revision), "the same rows are not asked about twice"
    sheet(None, name, earlier="replace")
    sheet(None, name, into=(fresh := unsaved(starter)))
    assert diary(me) == diary(fresh)


def test_a_sheet_without_its_note_column_is_a_question(sheet, asked):
    sheet("Title,Year,Date,Note\nHeat,1995,2024-03-15,the diner")
    assert asked("Title,Year,Date\nHeat,1995,2024-03-15") == ["Heat (1995), 2024-03-15: note “the diner” → none"]


@pytest.mark.parametrize("answer", ["keep", "update"])
@pytest.mark.parametrize("name", ["log.csv", "other.csv"])
def test_a_sheet_without_its_date_column_doubles_nothing(me, sheet, name, answer):
    sheet(HEADER + HEAT + FARGO)
    before = diary(me)
    sheet("Title,Year,Rating,Note,Tags\nHeat,1995,4,teh diner,cinema\nFargo,1996,3,cold,", name, earlier=answer)
    assert diary(me) == before


@pytest.mark.parametrize("order", [1, -1])
def test_a_sheet_can_lose_or_gain_its_year_column(me, sheet, order):
    texts = [
        "Title,Year,Rating,Date\nHeat,1995,4,2024-03-15\nFargo,1996,3,",
        "Title,Rating,Date\nHeat,4,2024-03-15\nFargo,3,",
    ]
    reports = [sheet(text, unknown="add") for text in texts[::order]]
    assert (reports[1].added, reports[1].absent) == (0, ())
    assert [(film["year"], len(film["viewings"])) for film in exported(me)["films"]] == [(1995, 1), (1996, 0)]


def test_a_partners_later_ratings_are_a_question_and_keep_changes_nothing(me, sheet, asked):
    sheet(HEADER + HEAT + REST)
    before = diary(me)
    partner = (
        "Title,Year,Rating,Date,Note\nHeat,1995,1,2024-08-01,\nFargo,1996,3,2024-04-20,dull\nAlien,1979,2,2024-08-03,"
    )
    assert asked(partner, "partner.csv") == [
        "Heat (1995): rating ★★★★ → ★",
        "Fargo (1996), 2024-04-20: note “cold” → “cold\n\ndull”",
        "Alien (1979): watchlist yes → no",
    ]
    for answer in ("keep", None):
        sheet(None, "partner.csv", earlier=answer)
        assert (films(me)["Heat"]["stars"], films(me)["Alien"]["watchlist"]) == (4, True)
        assert diary(me)["Fargo", 1996] == before["Fargo", 1996]


def test_a_viewing_that_stays_because_it_was_edited_keeps_its_rating(me, sheet):
    sheet(HEADER + HEAT + REST)
    me.edits.log(me.finder.exactly("heat"), replace(only_viewing(me, "heat"), note="mine"))
    sheet(HEADER + REST, earlier="replace")
    assert (films(me)["Heat"]["stars"], only_viewing(me, "heat").note) == (4, "mine")


def test_an_export_is_compared_with_the_diary_and_not_with_the_sheet_that_it_repeats(me, sheet, asked):
    sheet(HEADER + HEAT + REST)
    text = export(me.linked, "csv")["matinee.csv"]
    me.edits.rate(me.finder.exactly("jaws"), 5)
    assert asked(text, "matinee.csv") == ["Jaws (1975): rating ★★★★★ → none"]


def test_update_takes_new_values_and_removes_nothing(me, sheet):
    sheet(HEADER + HEAT + REST)
    with pytest.raises(AmbiguousFileError, match="--earlier update"):
        sheet(HEADER + HEAT.replace("teh", "the").replace("cinema", ""))
    report = sheet(None, earlier="update")
    assert (only_viewing(me, "heat").note, only_viewing(me, "heat").tags) == ("the diner", ("cinema",))
    assert (list(films(me)), [each.rows for each in report.absent]) == (["Heat", "Fargo", "Alien"], [2])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (HEAT, HEAT + JAWS),
        (HEAT, HEAT + "Heat,1995,2,2025-03-15,worse,,yes\n"),
        (HEAT.replace("teh diner", "").replace("cinema", ""), HEAT),
        (HEAT, HEAT.replace("cinema", '"cinema, late"')),
        (HEAT.replace("2024-03-15", ""), HEAT),
        ("Heat,1995,4,,,,yes\n", HEAT),
        ("Heat,1995,,,,,yes\n", HEAT),
        ("Heat,1995,,,,,no\n", HEAT),
        ("Heat,1995,,,,,no\n", "Heat,1995,4,,,,yes\n"),
    ],
)
def test_new_rows_and_filled_blanks_need_no_question(me, starter, sheet, first, second):
    sheet(HEADER + first + REST)
    sheet(HEADER + second + REST)
    sheet(None, into=(fresh := unsaved(starter)))
    assert diary(me) == diary(fresh)


@pytest.mark.parametrize("name", ["log.csv", "2025.csv"])
def test_next_years_log_only_adds(me, sheet, name):
    sheet(HEADER + HEAT + REST)
    assert not sheet(HEADER + JAWS, name).changes
    sheet(None, name, earlier="replace")
    assert list(films(me)) == ["Heat", "Fargo", "Alien", "Jaws"]


@pytest.mark.parametrize(("answer", "dates"), [("replace", ["2025-03-15"]), ("keep", ["2024-03-15", "2025-03-15"])])
def test_the_same_film_on_another_date_is_a_question(me, sheet, asked, answer, dates):
    sheet(HEADER + HEAT)
    assert asked(HEADER + HEAT.replace("2024", "2025")) == ["Heat (1995), 2024-03-15: date “2024-03-15” → “2025-03-15”"]
    sheet(None, earlier=answer)
    sheet(None)
    assert viewing_dates(films(me)["Heat"]) == dates
    sheet(None, earlier="replace")
    assert (only_viewing(me, "heat").date, only_viewing(me, "heat").rewatch) == ("2025-03-15", False)


@pytest.mark.parametrize(
    ("name", "first", "second", "listed"),
    [
        (
            "imdb.csv",
            IMDB + "tt0113277,8,2020-01-01,Heat,movie,1995",
            IMDB + "tt0113277,2,2021-01-01,Heat,movie,1995",
            "Heat (1995): rating ★★★★ → ★",
        ),
        (
            "diary.csv",
            DIARY + "2024-03-01,Heat,1995,https://boxd.it/e1,,,cinema,2024-02-01",
            DIARY + "2024-03-01,Heat,1995,https://boxd.it/e1,,,home,2024-02-01",
            "Heat (1995), 2024-02-01: tags “cinema” → “home”",
        ),
        (
            "diary.csv",
            DIARY + "2024-03-01,Heat,1995,https://boxd.it/e1,,,,2024-02-01",
            DIARY + "2024-03-01,Heat,1995,https://boxd.it/e1,,,,2024-02-02",
            "Heat (1995), 2024-02-01: date “2024-02-01” → “2024-02-02”",
        ),
    ],
)
def test_another_export_of_a_service_asks_too(me, starter, sheet, asked, name, first, second, listed):
    sheet(first, name)
    before = diary(me)
    assert asked(second, name) == [listed]
    sheet(None, name, earlier="keep")
    assert diary(me) == before
    sheet(None, name, earlier="replace")
    sheet(None, name, into=(fresh := unsaved(starter)))
    assert diary(me) == diary(fresh)


def test_somebody_elses_json_overwrites_no_rating_unasked(me, starter, asked):
    me.edits.log(me.finder.exactly("heat"), Viewing("2020-01-01"))
    with me.profile.change("Rated long ago"):
        me.profile.db.execute("UPDATE films SET stars = 4, rated_at = '2020-01-01'")
    other = unsaved(starter)
    other.edits.rate(other.finder.exactly("heat"), 1)
    assert asked(export(other.linked, "json")["matinee.json"], "other.json") == ["Heat (1995): rating ★★★★ → ★"]


@pytest.mark.parametrize(
    ("text", "option", "values"),
    [
        ("Title,Year,Rating,Date\nHeat,1995,4,2024-03-15", "scale", ("10", "5")),
        (
            "Score, Film Name, Year, Date Rated, Mini Review, URL\n8,Heat,1995,2020-01-01 10:00,Good,u",
            "scale",
            ("10", "100"),
        ),
        (
            "Title,Year,Rating,Date\nHeat,1995,4,01/02/2024\nHeat,1995,2,02/03/2024",
            "dates",
            ("day-first", "month-first"),
        ),
        ("Title,Year,Rating,Date\nHeat,1995,4,24/03/15", "dates", ("day-first", "year-first")),
        (DIARY + "2024-03-01,Heat,1995,https://boxd.it/e1,4,,,01/02/2024", "dates", ("day-first", "month-first")),
        (IMDB + "tt0113277,8,01/02/2024,Heat,movie,1995", "dates", ("day-first", "month-first")),
        ("Title,Year\nHeat,1995", "kind", ("watched", "watchlist")),
        (WATCHED + "2020-01-11,Heat,1995,https://boxd.it/f1", "kind", ("watched", "watchlist", "likes", "list")),
        (WATCHED + "2020-01-11,Heat,1995,https://boxd.it/f1", "kind", ("list", "likes", "watchlist", "watched")),
        (
            "Position,Const,Created,Description,Title\n1,tt0113277,2019-05-04,Outdoors,Heat",
            "kind",
            ("watchlist", "watched", "list"),
        ),
        ("Title,Year,Note\nHeat,1995,caf\xe9".encode("cp1252"), "encoding", ("cp1251", "cp1252")),
        ("Title,Year,Rating\nБрат,1997,4\nЗеркало,1975,5".encode("cp1251"), "encoding", ("cp1252", "cp1251")),
        (NETFLIX, "dates", ("day-first", "month-first")),
    ],
)
def test_importing_again_with_other_options_equals_a_fresh_import(me, starter, sheet, text, option, values):
    name = "NetflixViewingHistory.csv" if text == NETFLIX else "log.csv"
    for value in (*values, *values):
        sheet(text, name, earlier="replace", **{option: value})
        sheet(None, name, into=(fresh := unsaved(starter)), **{option: value})
        assert diary(me) == diary(fresh) != {}


@pytest.mark.parametrize("rest", ["", REST], ids=["alone", "among others"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (HEAT, HEAT.replace("03-15", "05-16")),
        (HEAT, HEAT.replace("cinema", "home")),
        (HEAT, "Heat,1995,,2024-03-15,,,yes\n"),
        (HEAT, HEAT.replace("2024-03-15", "")),
        (HEAT, "Heat,1995,4,,,,yes\n"),
        (HEAT, "Heat,1995,,,,,no\n"),
        (HEAT.replace("Heat", "Haet"), HEAT),
        (HEAT.replace("1995", "1959"), HEAT),
        (HEAT.replace("Heat,1995", "King Kong,1933"), HEAT.replace("Heat,1995", "King Kong,2005")),
        ("Heat,1995,,,Ann says so,,no\n", "Heat,1995,,,Bo says so,,no\n"),
    ],
)
def test_importing_a_corrected_row_equals_a_fresh_import(me, starter, sheet, asked, first, second, rest):
    sheet(HEADER + first + rest)
    before = diary(me)
    assert asked(HEADER + second + rest)
    assert sheet(None, earlier="replace").changes
    sheet(None, into=(fresh := unsaved(starter)))
    assert diary(me) == diary(fresh)
    me.profile.undo()
    assert diary(me) == before


def test_a_removed_row_can_come_back(me, sheet):
    sheet(HEADER + HEAT + REST)
    before = diary(me)
    assert ("Heat", DiaryField.VIEWING, True, False) in changes(sheet(HEADER + REST, earlier="replace"))
    assert list(films(me)) == ["Fargo", "Alien"]
    sheet(HEADER + HEAT + REST)
    assert diary(me) == before


def test_a_row_that_can_no_longer_be_read_is_not_removed(me, sheet):
    sheet(HEADER + HEAT + REST)
    before = diary(me)
    assert len(sheet(HEADER + HEAT.replace("teh", "x" * 200_001) + REST, earlier="replace").skipped) == 1
    assert diary(me) == before


def test_edits_made_in_the_diary_are_kept_and_reported(me, sheet):
    sheet(HEADER + HEAT + REST)
    heat, fargo = me.finder.exactly("heat"), me.finder.exactly("fargo")
    me.edits.log(heat, replace(only_viewing(me, "heat"), note="mine"))
    me.edits.rate(heat, 1)
    me.edits.delete_viewing(fargo, only_viewing(me, "fargo"))
    corrected = HEADER + "Heat,1995,5,2024-03-15,the diner,home,yes\n" + REST.replace("04-20", "04-21")
    assert [(each.field, each.kept, each.in_file) for each in sheet(corrected, earlier="replace").conflicts] == [
        (DiaryField.RATING, 1, 5),
        (FIELDS["note"], "mine", "the diner"),
    ]
    viewing = only_viewing(me, "heat")
    assert (films(me)["Heat"]["stars"], viewing.note, viewing.tags, viewing.stars) == (1, "mine", ("home",), 5)
    assert viewing_dates(films(me)["Fargo"]) == []
    sheet(HEADER + REST, earlier="replace")
    assert only_viewing(me, "heat") == viewing


def test_removing_a_row_keeps_what_other_sources_added(me, sheet):
    sheet(IMDB + "tt0113277,4,2020-01-01,Heat,movie,1995", "imdb.csv")
    me.edits.log(me.finder.exactly("heat"), Viewing("2024-03-15", note="by hand"))
    sheet(HEADER + HEAT + REST, earlier="replace")
    sheet(WATCHED + "2020-01-01,Alien,1979,https://boxd.it/a", "watchlist.csv")
    sheet(HEADER + HEAT.replace("teh", "the") + REST, earlier="replace")
    sheet(HEADER + FARGO, earlier="replace")
    assert (only_viewing(me, "heat").note, films(me)["Heat"]["stars"]) == ("by hand\n\nthe diner", 2)
    assert (list(films(me)), films(me)["Alien"]["watchlist"]) == (["Heat", "Fargo", "Alien"], True)


def test_what_was_deleted_here_stays_deleted_unless_the_person_wants_it_back(run, tmp_path):
    (folder := tmp_path / "letterboxd").mkdir()
    (folder / "diary.csv").write_text(DIARY + "2024-03-01,Heat,1995,https://boxd.it/e1,4,,cinema,2024-02-01")
    (folder / "ratings.csv").write_text(RATINGS + "2024-03-01,Heat,1995,https://boxd.it/f1,4")
    (folder / "watchlist.csv").write_text(WATCHED + "2020-01-01,Alien,1979,https://boxd.it/a")
    (folder / "log.csv").write_text("Title,Year,Rating,Lists\nFargo,1996,3,Snow")

    def seen():
        return run("diary", "films", "--json"), run("watchlist", "list"), run("list", "show", "--json")

    run("import", folder)
    before = seen()
    run("diary", "delete", "--films", "--query", "is:seen", "--yes")
    run("watchlist", "remove", "alien")
    run("list", "delete", "Snow")
    emptied = seen()
    assert "--restore-deleted" in run("import", folder)
    assert (run("import", folder, "--json")["deleted_here"], seen()) == (4, emptied)
    assert run("import", folder, "--restore-deleted", "--json")["added"] == 4
    assert (seen(), [each["tags"] for each in run("diary", "list", "--json")]) == (before, [["cinema"]])
    assert run("import", folder, "--restore-deleted", "--json")["added"] == 0


@pytest.mark.parametrize(
    ("text", "rewatches"),
    [
        ("Title,Year,Date\nHeat,1995,2025-09-03\nHeat,1995,2025-01-03\nHeat,1995,2025-05-03", [False, True, True]),
        ("Title,Year,Date,Rewatch\nHeat,1995,2025-01-03,yes\nHeat,1995,2025-05-03,no", [True, False]),
    ],
)
def test_a_later_viewing_is_a_rewatch_unless_the_file_says_otherwise(me, sheet, text, rewatches):
    sheet(text)
    assert [
        each["rewatch"] for each in sorted(films(me)["Heat"]["viewings"], key=lambda each: each["date"])
    ] == rewatches


def test_an_imported_viewing_takes_a_film_off_the_watchlist_as_logging_does(me, sheet):
    me.edits.mark(me.finder.exactly("heat"), "wanted", True)
    sheet(WATCHED + "2024-06-01,Fargo,1996,https://boxd.it/f", "watchlist.csv")
    assert changes(sheet(HEADER + HEAT + FARGO)) == [("Heat", DiaryField.WATCHLIST, True, False)]
    assert films(me)["Fargo"]["watchlist"], "it was planned after that viewing"


_rows = st.tuples(
    st.sampled_from(["Heat,1995", "Fargo,1996", "Alien,1979", "Nowhere,2020", "Nowhere Else,2020"]),
    st.sampled_from(["", "1", "4.5"]),
    st.sampled_from(["", "2024-01-02", "2024-02-01", "2023-05-05"]),
    st.sampled_from(["", "a", "b"]),
    st.sampled_from(["", "x", '"x, y"']),
    st.sampled_from(["yes", "yes", "no"]),
)
_sheets = st.lists(st.lists(_rows, min_size=1, max_size=5), min_size=2, max_size=3)


def _text(rows):
    return HEADER + JAWS + "\n".join(map(",".join, rows))


def _comparable(seen):
    """A watchlist note outlasts the film's place on the watchlist, and rewatches are worked out only once."""
    for fields, viewings in seen.values():
        fields["watchlist_note"] = sorted(fields["watchlist_note"].split()) if fields["watchlist"] else None
        viewings[:] = sorted(viewing.replace('"rewatch": true', '"rewatch": false') for viewing in viewings)
    return seen


@examples(200)
@given(_sheets)
def test_a_sheet_that_replaces_another_equals_that_sheet_alone(starter, tmp_path, sheets):
    me, path = unsaved(starter), tmp_path / "log.csv"
    for rows in sheets:
        bring(me, path, _text(rows), earlier="replace")
    bring(fresh := unsaved(starter), path)
    assert _comparable(diary(me)) == _comparable(diary(fresh))


@examples(200)
@given(_sheets, st.sampled_from([None, "keep"]), st.sampled_from(["log.csv", "other.csv"]))
def test_no_value_is_lost_unless_the_person_agrees(starter, tmp_path, sheets, answer, name):
    me = unsaved(starter)
    bring(me, tmp_path / "log.csv", _text(sheets[0]))
    for rows in sheets[1:]:
        before = dict(me.profile.records)
        with suppress(AmbiguousFileError):
            bring(me, tmp_path / name, _text(rows), earlier=answer)
        for number, old in before.items():
            new = me.profile.records[number]
            viewings = {viewing.id: viewing for viewing in new.viewings}
            assert old.stars in (None, new.stars, *(viewing.stars for viewing in new.viewings))
            assert old.watched <= new.watched and old.wanted <= (new.wanted or new.watched)
            assert old.wanted_note in new.wanted_note
            for was in old.viewings:
                now = viewings[was.id]
                assert was.date in (None, now.date) and was.stars in (None, now.stars)
                assert was.note in now.note and set(was.tags) <= set(now.tags)


def test_the_command_lists_each_difference_of_an_edited_export(run, refused, files):
    run("rate", "heat", 4)
    run("log", "fargo", "--date", "2024-03-15", "--stars", 3, "--note", "teh cold")
    assert "\n  Heat (1995): rating ★★★★ → ★★\n" in refused("import", files / "export-edited.csv")
    assert run("import", files / "export-edited.csv", "--earlier", "keep", "--dry-run", "--json")["conflicts"][0] == {
        "title": "Heat", "year": 1995, "viewed_on": None, "field": "rating", "kept": 4, "in_file": 2,
    }  # fmt: skip
    assert [
        (each["title"], each["field"], each["before"], each["after"])
        for each in run("import", files / "export-edited.csv", "--earlier", "replace", "--json")["changes"]
    ] == [
        ("Heat", "rating", 4, 2),
        ("Fargo", "rating", 3, 5),
        ("Fargo", "stars", 3, 5),
        ("Fargo", "note", "teh cold", "the cold"),
    ]
    assert [film["watchlist"] for film in run("export", "--json")["films"]] == [False, False, True]


@pytest.fixture
def own_export(me):
    heat, fargo, alien = map(me.finder.exactly, ("heat", "fargo", "alien"))
    me.edits.log(heat, Viewing("2024-03-15", 4, " =first\tline\n\nsecond ", ("a", "b")))
    me.edits.log(heat, Viewing("2024-06-01", note="again", rewatch=True))
    me.edits.log(fargo, Viewing("2024-04-20", 3, "cold"))
    me.edits.mark(alien, "wanted", True)
    me.edits.add_to_list(alien, "Space")
    return export(me.linked, "csv")["matinee.csv"]


def without_fargo(text):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("Fargo"))


def test_an_untouched_export_changes_nothing(me, sheet, own_export):
    revision = me.profile.revision
    assert (sheet(own_export).already_there, me.profile.revision) == (4, revision)


def test_an_export_with_a_line_deleted_is_a_question(me, sheet, asked, own_export):
    assert asked(without_fargo(own_export)) == [
        "Fargo (1996): rating ★★★ → none",
        "Fargo (1996), 2024-04-20: viewing removed",
    ]


def test_an_older_export_is_a_question(me, asked, own_export):
    me.edits.log(me.finder.exactly("fargo"), replace(only_viewing(me, "fargo"), note="colder"))
    me.edits.mark(me.finder.exactly("jaws"), "liked", True)
    assert asked(own_export) == ["Fargo (1996), 2024-04-20: note “colder” → “cold”", "Jaws (1975): liked yes → no"]


def test_an_export_can_be_edited_again_and_again(me, sheet, own_export):
    edited = own_export.replace("Heat,1995,4", "Heat,1995,2", 1).replace("06-01", "06-02").replace("Space", "")
    sheet(without_fargo(edited), earlier="replace")
    now = films(me)
    assert (list(now), now["Alien"]["lists"]) == (["Heat", "Alien"], [])
    assert (now["Heat"]["stars"], viewing_dates(now["Heat"])) == (2, ["2024-03-15", "2024-06-02"])
    sheet(without_fargo(edited).replace("Heat,1995,2", "Heat,1995,4"), earlier="replace")
    assert films(me)["Heat"]["stars"] == 4


@pytest.mark.parametrize("answer", [None, "replace"])
def test_a_list_name_in_another_case_is_the_same_list(me, sheet, answer):
    header = "Title,Year,Rating,Lists\n"
    sheet(header + "Fargo,1996,3,snow")
    assert not sheet(header + "Fargo,1996,3,Snow", earlier=answer).changes
    assert [each["name"] for each in films(me)["Fargo"]["lists"]] == ["snow"]
    sheet(header + "Fargo,1996,3,", earlier="replace")
    assert not films(me)["Fargo"]["lists"]


def test_a_film_stays_on_a_list_that_another_source_spells_differently(me, sheet):
    sheet(SAMPLES["list.csv"], "list.csv")
    sheet("Title,Year,Rating,Lists\nHeat,1995,3,best")
    sheet("Title,Year,Rating,Lists\nHeat,1995,3,", earlier="replace")
    assert [each["name"] for each in films(me)["Heat"]["lists"]] == ["Best"]


def test_a_rating_that_is_kept_is_reported_once(me, sheet):
    sheet("Title,Year,Rating,Date rated\nHeat,1995,4,2024-01-01")
    me.edits.rate(me.finder.exactly("heat"), 1)
    with me.profile.change("Rated long ago"):
        me.profile.db.execute("UPDATE films SET rated_at = '2024-06-01'")
    report = sheet("Title,Year,Rating,Date rated\nHeat,1995,5,2025-01-01", earlier="keep")
    assert [(each.kept, each.in_file) for each in report.conflicts] == [(1, 5)]


def test_a_draft_survives_when_its_films_only_row_is_removed(me, sheet):
    def drafts():
        heat = me.finder.exactly("heat")
        return Drafts(me.profile, heat, me.linked.record(heat), None)

    sheet(HEADER + HEAT + REST)
    drafts().save(draft := complete({"note": "half written"}))
    sheet(HEADER + REST, earlier="replace")
    assert drafts().load() == draft
