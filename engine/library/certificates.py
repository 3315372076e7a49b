"""The youngest age that each American (MPA), British (BBFC) and German (FSK) certificate is meant for."""

from engine.catalogue.titles import words

# PG sets no age in either country. Streaming services file it under 7 and over.
_AMERICAN = {"g": 0, "pg": 7, "gp": 7, "m": 13, "pg13": 13, "r": 17, "nc17": 18, "x": 18}  # GP, M and X are old
_BRITISH = {"u": 0, "uc": 0, "pg": 7, "12": 12, "12a": 12, "15": 15, "18": 18, "r18": 18}
_GERMAN = {"0": 0, "6": 6, "12": 12, "16": 16, "18": 18}
_MINIMUM_AGES = _AMERICAN | _BRITISH | _GERMAN
_PADDING = ("bbfc", "fsk", "mpaa", "mpa", "ab", "certificate", "rated")


def minimum_age(certificate: str) -> int | None:
    """Read a certificate such as "PG-13", "15 certificate" or "FSK 6". None if it is not a known one."""
    key = "".join(words(certificate))
    for word in _PADDING:
        key = key.replace(word, "")
    return _MINIMUM_AGES.get(key)
