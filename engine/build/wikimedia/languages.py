"""The languages in which films' titles are fetched, besides English."""

import re

from engine.errors import MatineeError
from engine.home import Home
from engine.text import one_line

WHY_LANGUAGES = (
    "Titles in your own languages let you search by them, and match histories such as Netflix's, whose titles are "
    "translated. Give language codes, such as tr, pt or ja. Wikidata learns which you chose."
)
MOST_LANGUAGES = 10
_CODE = re.compile(r"[a-z]{2,3}(-[a-z]{2,8})?")
# People often give their country's code, under which Wikidata would silently have no titles.
_LANGUAGE_OF_COUNTRY = {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "il": "he", "jp": "ja", "ua": "uk", "vn": "vi"}
_SETTING = "title-languages"
# Wikidata keeps these languages' titles under several codes.
_VARIANTS = {
    "pt": ("pt", "pt-br"),
    "zh": ("zh", "zh-hans", "zh-hant", "zh-cn", "zh-tw", "zh-hk"),
    "no": ("nb", "nn"),
}


def languages_of(home: Home) -> tuple[str, ...]:
    """The chosen language codes. They apply to every profile, as facts do."""
    saved = home.setting(_SETTING)
    codes = saved if isinstance(saved, list) else []
    return tuple(code for code in codes if isinstance(code, str) and _CODE.fullmatch(code))


def are_languages_answered(home: Home) -> bool:
    """Whether any were chosen, or none on purpose."""
    return home.setting(_SETTING) is not None


def set_languages(home: Home, typed: str) -> None:
    """Save codes that are separated by commas or spaces. An empty string chooses none."""
    codes = list(dict.fromkeys(typed.lower().replace("_", "-").replace(",", " ").split()))
    for code in codes:
        if not _CODE.fullmatch(code):
            raise MatineeError(f"“{one_line(code[:40])}” is not a language code. Give codes such as tr, pt-br or ja.")
        if meant := _LANGUAGE_OF_COUNTRY.get(code):
            raise MatineeError(f"“{code}” is a country's code. Its language is {meant}.")
    if len(codes) > MOST_LANGUAGES:
        raise MatineeError(f"Titles can be fetched in up to {MOST_LANGUAGES} languages, and that is {len(codes)}.")
    home.remember(_SETTING, codes)


def wikidata_codes(home: Home) -> tuple[str, ...]:
    """The codes under which Wikidata has titles in the chosen languages."""
    return tuple(dict.fromkeys(code for chosen in languages_of(home) for code in _VARIANTS.get(chosen, (chosen,))))
