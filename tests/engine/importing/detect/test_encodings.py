"""Files that are not UTF-8."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.decoding import decode
from engine.errors import AmbiguousFileError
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
def test_a_file_that_is_not_utf_8_asks_for_its_encoding_with_previews(me, files, name, encoding, note):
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


def test_an_encoding_can_be_forced_on_text_that_looks_like_utf_8():
    assert decode("Её,Очень".encode("cp1251"), "x", "all-cp1251") == "Её,Очень"


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])), st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]))
def test_a_byte_order_mark_overrides_the_encoding_option(text, encoding):
    assert decode(text.encode(encoding), "x") == decode(text.encode(encoding), "x", "cp1252") == text


@pytest.mark.parametrize("encoding", ["klingon", "hex", "rot13", "utf-8+hex"])
def test_the_command_refuses_a_name_that_is_not_a_text_encoding(refused, files, encoding):
    assert "is not an encoding" in refused("import", files / "cp1251.csv", "--encoding", encoding)


def test_an_encoding_is_only_for_the_files_that_need_it(me, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all/one.csv").write_bytes("Title,Year,Note\nHeat,1995,café".encode("cp1252"))
    (tmp_path / "all/two.csv").write_bytes("Title,Year,Note\nFargo,1996,café".encode())
    bring(me, tmp_path / "all", encoding="cp1252")
    assert [film["viewings"][0]["note"] for film in films(me).values()] == ["café", "café"]
