"""Parsing ratings."""

import pytest

from engine.errors import MatineeError
from engine.stars import HALF_STARS, drawn, nearest_stars, read_stars


@pytest.mark.parametrize("stars", HALF_STARS)
def test_typed_and_imported_stars_are_parsed_the_same_way(stars):
    wide = str(stars).translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    for text in (str(stars), str(stars).replace(".", ","), drawn(stars), f"{2 * stars:g}/10", f"{stars} stars", wide):
        assert read_stars(text) == nearest_stars(text, 5) == stars


@pytest.mark.parametrize("text", ["", "0", "3.7", "6", "nan", "4/0", "great"])
def test_typed_stars_are_never_rounded(text):
    with pytest.raises(MatineeError, match="not a rating"):
        read_stars(text)
