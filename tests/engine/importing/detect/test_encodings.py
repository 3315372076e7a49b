"""From bytes to cells: encodings, quotes, workbooks and scores."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.decoding import decode
from engine.errors import AmbiguousFileError, MatineeError
from engine.stars import HALF_STARS, drawn, nearest_stars, read_stars
from engine.tables import sniff_separator, split_rows
from tests.support import bring, films


def notes(me):
    return [viewing["note"] for film in films(me).values() for viewing in film["viewings"]]


@pytest.mark.parametrize(
    ("name", "encoding", "note"),
    [
        ("cp1251.csv", "cp1251", "Очень хороший фильм"),
        ("macroman.csv", "mac-roman", "Très bien"),
        ("macroman2.csv", "mac-roman", "Schön"),
    ],
)
def test_what_is_not_utf_8_is_a_question_with_the_line_as_each_choice_reads_it(me, files, name, encoding, note):
    with pytest.raises(AmbiguousFileError, match="--encoding") as raised:
        bring(me, files / name)
    doubt = raised.value
    assert (doubt.option, doubt.line, next(iter(doubt.choices))) == ("encoding", 2, "cp1252")
    assert list(doubt.previews) == list(doubt.choices)
    assert doubt.previews[encoding].endswith(note)
    bring(me, files / name, encoding=encoding)
    assert notes(me) == [note]


def test_a_file_in_two_encodings_is_not_garbled_by_either(me, files):
    with pytest.raises(AmbiguousFileError, match="Line 3"):
        bring(me, files / "mixed.csv")
    with pytest.raises(AmbiguousFileError, match="Line 2") as raised:
        bring(me, files / "mixed.csv", encoding="cp1252")
    bring(me, files / "mixed.csv", encoding=next(iter(raised.value.choices)))
    assert notes(me) == ["Très bien", "café"]


def test_a_word_that_is_utf_8_by_chance_locks_nobody_out():
    assert decode("Её,Очень".encode("cp1251"), "x", "all-cp1251") == "Её,Очень"


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])), st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]))
def test_a_mark_says_the_encoding_whatever_the_option(text, encoding):
    assert decode(text.encode(encoding), "x") == decode(text.encode(encoding), "x", "cp1252") == text


@pytest.mark.parametrize("encoding", ["klingon", "hex", "rot13", "utf-8+hex"])
def test_the_command_refuses_what_is_no_text_encoding(refused, files, encoding):
    assert "is not an encoding" in refused("import", files / "cp1251.csv", "--encoding", encoding)


@pytest.mark.parametrize("separator", ",;\t|")
def test_the_separator_is_sniffed(separator):
    assert sniff_separator(["a b c".replace(" ", separator), "1 2 3".replace(" ", separator)]) == separator


def test_stray_quotes_that_pair_up_swallow_no_rows(me, files):
    with pytest.raises(MatineeError, match=r"Line 2 of stray-quotes\.csv"):
        bring(me, files / "stray-quotes.csv")
    with pytest.raises(MatineeError, match="Line 2 of x"):
        split_rows('Title;Year\n"Heat;1995\nFargo";1996\n', "x")
    assert len(split_rows('Title,Year,Note\nHeat,1995,"Best:\nAlien, 1979\nwell, yes, no"\n', "x")) == 2


@pytest.mark.parametrize("name", ["farcol20000.xlsx", "farrow.xlsx"])
def test_a_workbook_with_far_cells_is_refused(me, files, name):
    with pytest.raises(MatineeError, match="stray cells"):
        bring(me, files / name)


@pytest.mark.parametrize("stars", HALF_STARS)
def test_typed_and_imported_stars_read_alike(stars):
    wide = str(stars).translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    for text in (str(stars), str(stars).replace(".", ","), drawn(stars), f"{2 * stars:g}/10", f"{stars} stars", wide):
        assert read_stars(text) == nearest_stars(text, 5) == stars


@pytest.mark.parametrize("text", ["", "0", "3.7", "6", "nan", "4/0", "great"])
def test_typed_stars_are_never_rounded(text):
    with pytest.raises(MatineeError, match="not a rating"):
        read_stars(text)
