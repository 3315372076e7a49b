"""Searching for a word in many short texts at once."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from engine.catalogue.titles import words
from engine.catalogue.traits import Array

_ASCII_TO_WORD_CHARACTERS = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
# Scripts that do not put a space around every word: Thai, Lao, Tibetan, Burmese, Khmer, Chinese, Japanese and Korean.
_UNSPACED = re.compile(
    "([\u0e00-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
    "\U00020000-\U0003ffff]+)"
)
# In UTF-8, the first byte of any character beyond ASCII is at least this.
_FIRST_BYTE = 0xC0


def unspaced_pieces(text: str) -> list[str]:
    """Each run of an unspaced script, and the words between the runs. Empty if the text has no such run."""
    if text.isascii():
        return []
    parts = _UNSPACED.split(unicodedata.normalize("NFKC", text))
    runs, between = parts[1::2], " ".join(parts[::2])
    if not runs:
        return []
    return runs + words(between) if any(map(str.isalnum, between)) else runs


def searchable_text(*texts: str) -> str:
    """The words of the texts, separated by spaces, which is the form that `WordIndex` takes."""
    return " ".join(map(_searchable, texts))


def _searchable(text: str) -> str:
    # For a long note, this is several times faster than splitting it into words.
    plain = text.replace("&", " and ").replace("'", "").translate(_ASCII_TO_WORD_CHARACTERS) if text.isascii() else " "
    return " ".join(words(text) + unspaced_pieces(text)) if plain.isspace() or not plain else plain


class WordIndex:
    """Finds words by how they start. Nothing is sorted, so it is cheap to build.

    Each text has an owner, such as a film's position, and an owner can have several texts.
    """

    def __init__(self, owners: Iterable[int], searchable_texts: Iterable[str]) -> None:
        self._owners = np.fromiter(owners, np.int64)
        letters = self._letters = np.frombuffer(" \n".join(["", *searchable_texts, ""]).encode(), np.uint8)
        is_gap = letters <= ord(" ")
        # Only unspaced scripts are kept beyond ASCII, and in those a word can start at any character.
        self._starts = np.flatnonzero((is_gap[:-1] & ~is_gap[1:]) | (letters[1:] >= _FIRST_BYTE)) + 1
        self._initials = letters[self._starts]
        self._text_of_word = np.searchsorted(np.flatnonzero(letters == ord("\n")), self._starts) - 1

    def having(self, starts: Iterable[str]) -> Array:
        """The owners of the texts with words that start with each of `starts`.

        End one with a space for a whole word.
        """
        found = np.ones(len(self._owners), bool)
        for start in starts:
            found &= self._texts_with(start.encode())
        return np.asarray(self._owners[found])

    def _texts_with(self, start: bytes) -> Array:
        candidates = np.flatnonzero(self._initials == start[0])
        for offset, letter in enumerate(start[1:], 1):
            if not len(candidates):
                break
            candidates = candidates[self._letters[self._starts[candidates] + offset] == letter]
        found = np.zeros(len(self._owners), bool)
        found[self._text_of_word[candidates]] = True
        return found
