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

    @property
    def addresses(self) -> list[str]:
        return os.environ.get(self.setting, "").split() or self.usual.split()


# Wikidata allows a query 60 s. Wait a little longer, to get its own report of a timeout.
WIKIDATA = WikimediaService("Wikidata", "MATINEE_WIKIDATA_URL", "https://query.wikidata.org/sparql", 70, 32 << 20)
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
)
