"""Plain phrases that mean `on:`, such as "on netflix", "that I own" and "I can watch"."""

import re

from engine.query.model import Phrase, Span, Term, TermKind
from engine.query.phrases import plain

# These two values of `on:` stand for several sources.
ANY, OWNED = "any", "owned"
# After "on", only these are taken for a source, because "on mars" and "on the run" describe a film.
_NAMES = (
    r"nas|plex|jellyfin|emby|kodi|netflix|mubi|hulu|tubi|kanopy|shudder|peacock|crunchyroll|britbox|(?:bbc )?iplayer|"
    r"(?<!the )(?:(?:amazon )?prime(?: video)?(?! time)|amazon)|(?:disney|paramount)(?: plus)?|apple tv(?: plus)?|"
    r"hbo(?: max)?|(?:the )?criterion(?: channel)?|starz|hoopla|pluto tv|roku|itvx|bfi player|now tv|viaplay|filmin"
)
_OR = r"(?:,? (?:or|and)|,) (?:on )?(?:my |the )?"
_I = r"(?:(?:that|which) )?(?:i|we)"
_CAN_WATCH = rf"(?:{_I} can|what can (?:i|we)) (?:watch|stream|play)\b"
# "Something I can watch with my mother" is about the kind of film.
_HOW = (
    r"(?! (?:with|without|while|whilst|when|on|in|at|over|again|alone|together|by myself|to|for|after|before|during"
    r"|and|a|an|the)\b)"
)


def _on_named(kind: TermKind, found: re.Match[str]) -> list[Term]:
    return [Term(kind, " or ".join(re.split(_OR, found["names"].removeprefix("the "))), Span(*found.span()))]


# Not after "it", which is how people say where they once saw a film.
_ON = rf"(?:{_CAN_WATCH} |available |streaming )?(?<!\bit )on (?:my |the )?"
PHRASES = (
    Phrase(rf"{_ON}(?P<names>(?:{_NAMES})(?:{_OR}(?:{_NAMES})\b){{0,9}})", _on_named, r"\bon ", is_about_diary=True),
    plain(rf"{_I} (?:already )?own\b(?! (?:an?|the)\b)|in my collection", " own|collection", OWNED),
    plain(rf"{_I} (?:do not|don['’]?t) own\b(?! (?:an?|the)\b)", " own", OWNED, negated=True),
    plain(rf"{_CAN_WATCH}{_HOW}(?: (?:right )?now| tonight| today)?|ready to watch", "can |ready", ANY),
    plain(rf"{_I} (?:cannot|can['’]?t) (?:watch|stream|play)\b(?= *(?:$|,))", " can", ANY, negated=True),
)
