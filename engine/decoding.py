"""Decoding bytes as text. Nothing is guessed: text is UTF-8 unless a byte-order mark or the user says otherwise."""

import codecs
import re

from engine.errors import AmbiguousFileError, MatineeError
from engine.text import one_line

ENCODINGS = {
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1254": "Turkish (Windows-1254)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp949": "Korean (Windows-949)",
}
# Prefixes for an encoding's name, for mixed files: keep the words that are valid UTF-8, or use the encoding for all.
_BESIDE_UTF8, _THROUGHOUT = "utf-8+", "all-"
# UTF-32's mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# From a byte beyond ASCII to the next space or separator, which no encoding has inside a character.
_WORD = re.compile(rb"[\x80-\xff][^\x00-\x2f;]*")
_SHOWN_BEFORE, _SHOWN_AFTER = 30, 60


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode a file, with any of Python's encodings.

    Without one, a file that is not UTF-8 and has no byte-order mark raises AmbiguousFileError.
    """
    marked = next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None)
    if data.startswith(codecs.BOM_UTF8) and not (encoding or "").startswith((_BESIDE_UTF8, _THROUGHOUT)):
        # The mark proves that some of it is UTF-8, so the encoding can only be for the rest.
        encoding = encoding and _BESIDE_UTF8 + encoding
    data, chosen = data.removeprefix(codecs.BOM_UTF8), marked or encoding or "utf-8"
    try:
        text = _decoded(data, chosen)
    except LookupError:
        raise MatineeError(f"“{encoding}” is not an encoding. Common ones are: {', '.join(ENCODINGS)}.") from None
    except UnicodeError as error:
        if marked:
            raise MatineeError(f"{name} is damaged: it starts as {marked.upper()} text but is not valid.") from None
        if b"\0" in data:
            raise _not_text(name, data.decode("latin-1")) from None
        at = data.find(error.object) + error.start if isinstance(error, UnicodeDecodeError) else 0
        raise _ambiguity(data, at, name, f"is not {encoding or 'UTF-8'} text", ENCODINGS) from None
    if "\0" in text:
        raise _not_text(name, text)
    if encoding and not marked and not encoding.startswith((_BESIDE_UTF8, _THROUGHOUT)):
        _check_unmixed(data, name, encoding)
    return text


def _decoded(data: bytes, encoding: str, errors: str = "strict") -> str:
    if not encoding.startswith(_BESIDE_UTF8):
        return data.decode(encoding.removeprefix(_THROUGHOUT), errors)
    other = encoding.removeprefix(_BESIDE_UTF8)
    recoded = _WORD.sub(lambda word: word[0] if is_utf8(word[0]) else word[0].decode(other, errors).encode(), data)
    return recoded.decode()


def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _check_unmixed(data: bytes, name: str, encoding: str) -> None:
    """Two programs may have written one file, and the encoding of one part would garble the other."""
    if codecs.lookup(encoding).name.startswith("utf"):
        return
    if word := next((word for word in _WORD.finditer(data) if is_utf8(word[0])), None):
        choices = {
            _BESIDE_UTF8 + encoding: f"UTF-8 where that is valid, otherwise {encoding}",
            _THROUGHOUT + encoding: f"{encoding} throughout",
        }
        raise _ambiguity(data, word.start(), name, f"can be read as UTF-8 as well as {encoding}", choices)


def _not_text(name: str, text: str) -> MatineeError:
    line = 1 + text.count("\n", 0, text.index("\0"))
    return MatineeError(
        f"{name} is not a text file or an xlsx workbook: line {line} has a NUL byte. "
        "If it is UTF-16 with no byte-order mark, give --encoding utf-16le."
    )


def _ambiguity(data: bytes, at: int, name: str, trouble: str, choices: dict[str, str]) -> AmbiguousFileError:
    line = 1 + data.count(b"\n", 0, at) + data.count(b"\r", 0, at) - data.count(b"\r\n", 0, at)
    before = re.split(rb"[\r\n]", data[max(at - _SHOWN_BEFORE, 0) : at])[-1]
    after = re.split(rb"[\r\n]", data[at : at + _SHOWN_AFTER])[0]
    previews = {choice: one_line(_decoded(before + after, choice, "replace")) for choice in choices}
    return AmbiguousFileError(f"Line {line} of {name} {trouble}.", "encoding", choices, line=line, previews=previews)
