"""A log is read correctly, or the guess is shown and asked about. It never goes in wrongly without a question."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from engine.errors import AmbiguousFileError, MatineeError
from tests.engine.importing.support import summaries
from tests.support import damaged, examples, films, unsaved

DIARY = {"Heat": "2024-03-15", "Fargo": "2024-03-22", "Twister": "2024-04-02"}
HEAT_AND_JAWS = {"Heat": "seen", "Jaws": "watchlist"}


def each(state, *titles):
    return dict.fromkeys(titles, state)


@pytest.fixture
def answering(me, take, files):
    """Import a file, and check that exactly these questions are asked, each offering its answer."""

    def answering(name, text, *answers):
        path, given = name if text else files / "guesses" / name, {}
        for answer in answers:
            option, choice = answer.split(" ", 1)
            with pytest.raises(AmbiguousFileError) as question:
                take(path, text, **given)
            assert question.value.option == option, str(question.value)
            assert choice in question.value.choices
            assert not summaries(me)
            given.setdefault(option, []).append(choice)
        return take(path, text, **given)

    return answering


NO_QUESTION = [
    (
        "org-links.org",
        None,
        each("seen", "Heat", "The Long Goodbye", "Unforgiven") | each("watchlist", "Fargo", "Rio Bravo"),
    ),
    ("org-table.org", None, DIARY),
    ("episode-columns.csv", None, {"Heat": "2024-03-15", "Twister": "2024-03-22"}),
    ("header-name.csv", None, each("seen", "Heat", "Fargo", "Twister", "Casablanca")),
    ("nested-json.json", None, {"Heat": "4.5*", "Fargo": "4*", "Twister": "3*"}),
    ("watchlist.csv", None, each("watchlist", "Heat", "Fargo", "Twister")),
    (
        "plain.txt",
        "Zathura: A Space Adventure (2005)\n28 Days Later (2002)\nNot In Any Library (2024)\n",
        each("seen", "Zathura: A Space Adventure", "28 Days Later", "Not In Any Library"),
    ),
    (
        "tasks.org",
        "#+TITLE: Movies\n* Crime [1/2]\n** DONE Heat :long:\n   CLOSED: [2024-03-15 Fri 22:10]\n   :PROPERTIES:\n"
        "   :YEAR: 1995\n   :RATING: 4\n   :END:\n   The diner.\n** TODO Fargo\n   SCHEDULED: <2024-04-01 Mon>\n"
        "* Someday\n** Jaws\n",
        {"Heat": "4*, 2024-03-15 The diner.", "Fargo": "watchlist", "Jaws": "watchlist"},
    ),
    (
        "site.yaml",
        "watched:\n- name: Heat\n  year: 1995\n  cast:\n  - name: Al Pacino\nwatchlist:\n- name: Jaws\n  year: 1975\n",
        HEAT_AND_JAWS,
    ),
    ("titles.yml", "seen:\n- Heat (1995)\nto_watch:\n- Jaws (1975)\n", HEAT_AND_JAWS),
    ("keyed.json", '{"Heat": {"year": 1995, "seen": true}, "Jaws": {"year": 1975, "seen": false}}', HEAT_AND_JAWS),
    (
        "nested.json",
        '[{"movie": {"title": "Heat", "year": 1995, "imdb": {"rating": 8.3}}, "myRating": 9}]',
        {"Heat": "4.5*"},
    ),
    ("boxed.txt", "+-------+------+\n| Title | Year |\n+-------+------+\n| Heat  | 1995 |\n", {"Heat": "seen"}),
    ("media.md", "## Books\n- Emma (1996)\n## Films\n- Heat (1995)\n## TV {#tv}\n- Fargo (1996)\n", {"Heat": "seen"}),
    ("seasons.txt", "Heat (1995)\nFargo S02E01\nFargo (1996) - Season 2\nWestworld (2016-2022)\n", {"Heat": "seen"}),
    ("remarks.txt", "Heat (1995) - seen\nJaws (1975) - want to see\n", HEAT_AND_JAWS),
    ("sections.txt", "SEEN\nHeat (1995)\n\nMAYBE\nJaws (1975)\n", HEAT_AND_JAWS),
    ("crossed.txt", "x Heat (1995)\nJaws (1975)\n", HEAT_AND_JAWS),
    ("footnote.txt", "Heat (1995) *\n", {"Heat": "undated *"}),
    ("titled.csv", "Films to watch,\nTitle,Year\nJaws,1975\n", {"Jaws": "watchlist"}),
    ("double.txt", "2024-01-05: Heat (1995), Casino (1995)\n", each("2024-01-05", "Heat", "Casino")),
    ("days.txt", "2023\n1/4 Heat\n1/19 Fargo\n", {"Heat": "2023-01-04", "Fargo": "2023-01-19"}),
    ("dots.txt", "2023\n5.3. - Heat\n19.3 - Fargo\n", {"Heat": "2023-03-05", "Fargo": "2023-03-19"}),
    ("scores.txt", "4/5 Heat\n3/5 - Fargo\n", {"Heat": "4*", "Fargo": "3*"}),
    ("public.txt", "Heat (1995) - IMDb 8/10\n", {"Heat": "undated IMDb 8/10"}),
    (
        "reviews.md",
        "# Reviews\n## Heat\nLong.\n## Fargo\nCold, white.\n",
        {"Heat": "undated Long.", "Fargo": "undated Cold, white."},
    ),
    (
        "mixed.txt",
        "Heat (1995) - 2024-03-15 - 4.5/5\nAlien (1979) - fun to watch\nJaws (1975)\n",
        {"Heat": "4.5*, 2024-03-15", "Alien": "undated fun to watch", "Jaws": "seen"},
    ),
    (
        "commas.txt",
        "Heat (1995)\nJaws (1975), 8/10\nAlien (1979), 6/10\n",
        {"Heat": "seen", "Jaws": "4*", "Alien": "3*"},
    ),
    ("above.txt", "Heat (1995)\n\nÀ voir\nJaws (1975)\n", HEAT_AND_JAWS),
    ("french.txt", "Vus\nHeat (1995)\n\nÀ voir\nJaws (1975)\n", HEAT_AND_JAWS),
    ("spanish.txt", "Vistas\nHeat (1995)\nNo vistas\nJaws (1975)\n", HEAT_AND_JAWS),
    ("chinese.txt", "看过\nHeat (1995)\n想看\nJaws (1975)\n", HEAT_AND_JAWS),
    (
        "german.txt",
        "Filme 2024\n15.03. Heat (1995) 3,5/5 mit Anna\n\nNoch ansehen:\nJaws (1975)\n",
        {"Heat": "3.5*, 2024-03-15 mit Anna", "Jaws": "watchlist"},
    ),
    ("not-yet.txt", "Heat (1995)\nJaws (1975) - have not watched yet\n", HEAT_AND_JAWS),
    (
        "day-last.txt",
        "2024\nHeat (1995) - 15 Mar\nFargo (1996) - 4/5 - watched on March 22nd, cold\nJaws (1975) - 2 sharks, 4/5\n",
        {"Heat": "2024-03-15", "Fargo": "4*, 2024-03-22 cold", "Jaws": "4*, undated 2 sharks"},
    ),
    (
        "twice.txt",
        "Heat (1995) 2024-03-15, 2024-09-01 and again on 2024-10-02 - long\n",
        {"Heat": "2024-03-15 long, 2024-09-01, 2024-10-02"},
    ),
    (
        "clear-scores.txt",
        "Heat (1995) - with Anna - 4/5 great\nJaws (1975) scary, 8/10\n",
        {"Heat": "4*, undated with Anna - great", "Jaws": "4*, undated scary"},
    ),
    ("french.csv", "Titre;Année;Note\nHeat;1995;4\n", {"Heat": "4*"}),
    ("german.csv", "Titel;Jahr;Note\nHeat;1995;8\n", {"Heat": "4*"}),
    ("dutch.csv", "Titel;Year;Cijfer\nHeat;1995;8\n", {"Heat": "4*"}),
    ("watched.csv", "Title,Year,Rating\nHeat,1995,4\nJaws,1975,\n", {"Heat": "4*", "Jaws": "seen"}),
]


@pytest.mark.parametrize(("name", "text", "expected"), NO_QUESTION, ids=[case[0] for case in NO_QUESTION])
def test_a_clear_log_needs_no_question(me, answering, name, text, expected):
    answering(name, text)
    assert summaries(me) == expected


GROUPS = "- Nolan\n  - Memento\n  - Inception\n- Heat\n  - loved the diner scene\n"
FOREIGN = "## Cine club\n- Heat (1995)\n## Quizás\n- Jaws (1975)\n"
PEOPLE = json.dumps(
    [{"name": name, "films": [{"title": title, "year": 1995}]} for name, title in (("Ann", "Heat"), ("Bo", "Casino"))]
)
QUESTIONS = [
    ("public-score.csv", None, ["column rating="], DIARY | {"Waterworld": "2024-04-09"}),
    ("site.csv", "Title,Year,Score,Votes\nHeat,1995,83,712004\n", ["column rating="], {"Heat": "seen"}),
    ("decimals.txt", "Heat (1995) 8.3/10\n", ["column rating=Rating"], {"Heat": "4*"}),
    ("released.csv", "Title,Date\nHeat,1995-12-15\n", ["column date="], {"Heat": "seen"}),
    ("club.csv", "Title,Year,Episode\nHeat,1995,1\nJaws,1975,2\n", ["column episode="], each("seen", "Heat", "Jaws")),
    (
        "nested-groups.md",
        None,
        ["unknown add"],
        each("watchlist", "Los cuatrocientos golpes", "El salario del miedo", "Al final de la escapada")
        | each("watchlist", "La gran belleza", "Ladrón de bicicletas"),
    ),
    ("footer.txt", "Heat\nLast updated January 2024\n", ["unknown skip"], {"Heat": "seen"}),
    (
        "yearless.csv",
        "Title,Rating\nHeat,4\nOur Holiday Video,5\n",
        ["unknown add"],
        {"Heat": "4*", "Our Holiday Video": "5*"},
    ),
    ("yaml-list.yml", None, ["status blank=watchlist"], DIARY | {"Fargo": "watchlist"}),
    (
        "blank-rows.csv",
        None,
        ["status blank=watchlist"],
        {"Heat": "4.5*, 2024-03-15", "Twister": "2024-04-02", "Alien": "4*"} | each("watchlist", "Fargo", "Jaws"),
    ),
    ("marked.csv", "Title,Year,Status\nHeat,1995,\nJaws,1975,to watch\n", ["status blank=watched"], HEAT_AND_JAWS),
    (
        "geplant.csv",
        "Film,Jahr,Status,Datum\nHeat,1995,gesehen,\nJaws,1975,geplant,2024-01-06\n",
        ["status geplant=watchlist"],
        HEAT_AND_JAWS,
    ),
    ("watched-movies.md", None, ["status movie watch list (with dates)=watched"], each("seen", *DIARY)),
    ("watch list.csv", "Date,Title,Year\n2024-03-15,Heat,1995\n", ["kind watched"], {"Heat": "2024-03-15"}),
    ("headings.md", FOREIGN, ["status cine club=watched", "status quizás=watchlist"], HEAT_AND_JAWS),
    ("genres.md", FOREIGN, ["status *=watchlist"], each("watchlist", "Heat", "Jaws")),
    ("flat.txt", "Seen:\nHeat (1995)\nQuizás:\nJaws (1975)\n", ["status quizás=watchlist"], HEAT_AND_JAWS),
    (
        "tables.md",
        "# Watched\n| Film | Year |\n|--|--|\n| Heat | 1995 |\n\n# Quizás\n| Film | Year |\n|--|--|\n| Jaws | 1975 |\n",
        ["kind tables.md Quizás 2:watchlist"],
        HEAT_AND_JAWS,
    ),
    (
        "series-dash.txt",
        None,
        ["split last"],
        each("seen", "Heat", "Fargo", "Twister") | {"Man of Steel": "undated Superman", "Creed": "undated Rocky"},
    ),
    ("remark.txt", "Fargo - cold\n", ["split first"], {"Fargo": "undated cold"}),
    ("director.txt", "Michael Mann - Heat (1995)\n", ["split last"], {"Heat": "undated Michael Mann"}),
    ("sequel.txt", "Toy Story - 3\n", ["split first"], {"Toy Story": "3*"}),
    ("sequels.txt", "Toy Story - 3\n", ["split whole"], {"Toy Story - 3": "seen"}),
    ("notes.md", "- Heat\n  - Casino\n", ["indented notes"], {"Heat": "undated Casino"}),
    ("both.txt", "Alien\n  Aliens\n", ["indented films"], each("seen", "Alien", "Aliens")),
    (
        "groups.md",
        GROUPS,
        ["indented groups", "status nolan=watched"],
        each("seen", "Memento", "Inception") | {"Heat": "undated loved the diner scene"},
    ),
    ("grades.csv", "Titel,Jahr,Bewertung (1-6)\nHeat,1995,1\n", ["column rating="], {"Heat": "seen"}),
    (
        "school.csv",
        "Titel;Jahr;Note\nHeat;1995;1\nJaws;1975;5\n",
        ["column rating="],
        {"Heat": "undated 1", "Jaws": "undated 5"},
    ),
    (
        "averages.csv",
        "Title,Year,Rating\nHeat,1995,8.3\nTwister,1996,6.5\nAlien,1979,8.5\n",
        ["column rating="],
        each("seen", "Heat", "Twister", "Alien"),
    ),
    (
        "number-first.txt",
        "Heat (1995) 4.5 great\nJaws (1975) 4 saw it with dad\n",
        ["numbers ratings"],
        {"Heat": "4.5*, undated great", "Jaws": "4*, undated saw it with dad"},
    ),
    ("hours.txt", "Heat (1995) 2 hours too long\n", ["numbers notes"], {"Heat": "undated 2 hours too long"}),
    ("cat.txt", "Alien (1979) - slow, 10/10 cat\n", ["numbers notes"], {"Alien": "undated slow, 10/10 cat"}),
    ("gave.txt", "Alien (1979) - gave it 4/5 again\n", ["numbers ratings"], {"Alien": "4*, undated gave it 4/5 again"}),
    (
        "fractions.txt",
        "Heat (1995) 3/5\nJaws (1975) 3/22\n",
        ["numbers notes"],
        {"Heat": "undated 3/5", "Jaws": "undated 3/22"},
    ),
    ("tip.txt", "Heat (1995)\nJaws (1975) - Tom recommends\n", ["status tom recommends=watchlist"], HEAT_AND_JAWS),
    ("partly.txt", "Heat (1995) - seen\nJaws (1975)\n", ["status blank=watchlist"], HEAT_AND_JAWS),
    ("books.csv", "Title,Author,Year\nEmma,Jane Austen,1996\n", ["column title=Title"], {"Emma": "seen"}),
    ("marks.txt", "[x] Heat (1995)\n[?] Jaws (1975)\n", ["status the mark [?]=watchlist"], HEAT_AND_JAWS),
    ("night.md", "## Up to now\n- ~~Heat~~\n## Rejected\n- Twister\n", ["status rejected=skip"], {"Heat": "seen"}),
    ("people.json", PEOPLE, ["part 2 Bo films"], {"Casino": "seen"}),
]


@pytest.mark.parametrize(("name", "text", "answers", "expected"), QUESTIONS, ids=[case[0] for case in QUESTIONS])
def test_a_guess_is_asked_about(me, answering, name, text, answers, expected):
    answering(name, text, *answers)
    assert summaries(me) == expected


def test_a_blank_title_is_taken_from_the_other_title_column(me, answering):
    answering("two-title-columns.csv", None)
    assert list(films(me)) == ["Heat", "Fargo", "Jaws", "Rejs", "Alien", "Blade Runner"]


def test_json_with_foreign_keys_is_read_like_the_same_table_in_csv(me, answering):
    answering("foreign-keys.json", None)
    assert summaries(me) == {"Heat": "4.5*, 2024-03-15", "Fargo": "4*, 2024-03-22", "Twister": "3*, 2024-04-02"}


def test_a_date_with_no_year_is_reported(me, answering):
    report = answering("days.txt", "Heat (1995) - 15 Mar\n")
    assert summaries(me) == {"Heat": "undated Seen: 15 Mar"}
    assert [cell.value for cell in report.odd_cells] == ["15 Mar"]


@pytest.mark.parametrize("note", ["first saw it on 12 May 1999", "again on March 22 with Anna"])
def test_a_date_that_stays_in_a_note_is_reported(me, answering, note):
    report = answering("days.txt", f"Heat (1995) - 2024-03-15 - {note}\n")
    assert summaries(me) == {"Heat": f"2024-03-15 {note}"}
    assert "date in the note on 1 line" in report.remarks[0]


def test_a_watchlist_keeps_the_days_on_which_films_were_added(me, answering):
    answering("watchlist.csv", None)
    assert [record.wanted_on for record in me.profile.records.values()] == list(DIARY.values())


def test_a_workbooks_tabs_say_what_they_hold(me, take, tmp_path):
    book = Workbook()
    for tab, title in (("Films", "Heat"), ("Books", "Casino"), ("Quizás", "Babe")):
        sheet = book.create_sheet(tab)
        sheet.append(["Title", "Year"])
        sheet.append([title, 1995])
    book.save(tmp_path / "media.xlsx")
    with pytest.raises(AmbiguousFileError, match="Quizás does not say"):
        take("media.xlsx")
    take("media.xlsx", kind="media.xlsx Quizás:watchlist")
    assert summaries(me) == {"Heat": "seen", "Babe": "watchlist"}


def test_an_html_table_is_refused_before_its_encoding_is_asked_for(answering):
    with pytest.raises(MatineeError, match=r"is HTML.*save a table in it as CSV"):
        answering("html-table.xls", None)


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 8}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "aliases expanded, holds more than 64 MB"),
        ("&a [*a]", "not valid YAML"),
        ("[" * 1000, "not valid YAML"),
        ("- title: Alien: Covenant", "not valid YAML"),
        ("- Heat\n" * 400_000, "more than 2 MB"),
    ],
    ids=["aliases", "recursive", "deep", "colon", "large"],
)
def test_bad_yaml_is_refused(take, text, cause):
    with pytest.raises(MatineeError, match=cause):
        take("films.yml", text)


_KEYS = st.sampled_from(["title", "year", "films", "watched", "date", "", "a/b", "2024"])
_DOCUMENTS = st.recursive(
    st.sampled_from([None, True, 1995, 4.5, "", "Heat", "Heat (1995)", "2024-03-15"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=12,
)
_LOGS = [(name, text.encode()) for name, text, *_ in (*NO_QUESTION, *QUESTIONS) if text]


@examples(200)
@given(st.data())
def test_any_document_or_damaged_log_is_imported_in_full_or_refused(starter, take, data):
    name, text = data.draw(st.sampled_from(_LOGS))
    any_json = st.tuples(st.just("any.json"), _DOCUMENTS.map(json.dumps))
    name, content = data.draw(any_json | st.tuples(st.just(name), damaged(text)))
    me = unsaved(starter)
    try:
        report = take(name, content, into=me, unknown="add", split="last", indented="groups", status="*=watched")
    except MatineeError:
        assert not me.profile.records
    else:
        assert len(me.profile.records) == report.films
