"""Splitting CSV files and workbooks into rows."""

import pytest

from engine.errors import MatineeError
from engine.tables import sniff_separator, split_rows
from tests.support import bring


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
