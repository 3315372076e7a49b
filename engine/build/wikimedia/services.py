"""The addresses and limits of Wikimedia's three services."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class WikimediaService:
    name: str
    setting: str  # the environment variable that replaces the usual addresses
    usual: str
    seconds: float  # the longest that a reply may take
    largest: int  # the largest reply allowed, in bytes
    at_once: int = 1
    is_counted: bool = True  # towards the requests allowed in a minute
    pause_after_slow_reply: float = 0
    # A pause applies to the address that asked for it. With this many paused at once, it applies to them all.
    most_paused: int | None = None

    @property
    def addresses(self) -> list[str]:
        return os.environ.get(self.setting, "").split() or self.usual.split()


WIKIDATA = WikimediaService(
    "Wikidata",
    "MATINEE_WIKIDATA_URL",
    # The new query service, with the old one to fall back on. Both are Wikimedia's, so one consent covers them.
    "https://query-next.wikidata.org/sparql https://query.wikidata.org/sparql",
    seconds=70,  # Wikidata allows a query 60 s. Wait a little longer, to get its own report of a timeout
    largest=32 << 20,
)
WIKIPEDIA = WikimediaService(
    "Wikipedia", "MATINEE_WIKIPEDIA_URL", "https://en.wikipedia.org/w/api.php", 30, 4 << 20, pause_after_slow_reply=5
)
IMAGES = WikimediaService(
    "Wikimedia's image server",
    "MATINEE_IMAGES_URL",
    "https://upload.wikimedia.org https://thumb.wikimedia.org",
    seconds=15,
    largest=4 << 20,
    at_once=2,
    is_counted=False,
    most_paused=3,
)
