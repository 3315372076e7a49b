"""Fetches the leads (opening sections) of Wikipedia articles, and the addresses of their posters."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.build.wikimedia.client import BadReplyError, Client
from engine.build.wikimedia.services import WIKIPEDIA
from engine.library.facts import article_name
from engine.library.facts_file import LONGEST_ADDRESS
from engine.text import LONGEST_NAME, one_line, printable

ARTICLES_PER_REQUEST = 20
# Standard sizes, in the order to try them. For a poster that is narrower than the size, the reply has the original.
THUMBNAIL_SIZES = (250, 120)
_LONGEST_LEAD = 2000
_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "prop": "extracts|pageimages",
    "redirects": "1",
    "exintro": "1",
    "explaintext": "1",
    "exlimit": str(ARTICLES_PER_REQUEST),
    "piprop": "thumbnail",
    "pilicense": "any",  # posters are not free
    "pilimit": str(ARTICLES_PER_REQUEST),
}
# These cannot appear in a title, and a vertical bar would split one title into two.
_NEVER_IN_A_TITLE = re.compile(r"[|#<>\[\]{}\ufffd]")
_OPENS_AS_A_FILM = re.compile(
    r"\b(?:is|was) an? [^.]*\b(?:film|documentary|miniseries|television series)\b"
    r"(?! (?:and |director|producer|act|series|franchise|studio|production))"
)


class Lead(NamedTuple):
    """The opening section of an article, with its picture."""

    article: str  # where it was found, after any redirect
    text: str
    poster: str


def ask_wikipedia(client: Client, articles: Sequence[str], size: int = THUMBNAIL_SIZES[0]) -> dict[str, Lead]:
    """Fetch the leads of these articles. Missing articles are left out."""
    titles = sorted({article for article in articles if not _NEVER_IN_A_TITLE.search(article)})
    if not titles:
        return {}
    query = {**_QUERY, "pithumbsize": str(size), "titles": "|".join(titles)}
    # Background requests give way when the servers are lagging.
    if not client.policy.urgent:
        query["maxlag"] = "5"
    pages, more = Pages(), dict[str, str]()
    for _ in range(ARTICLES_PER_REQUEST):
        more = pages.read(client.ask(WIKIPEDIA, query=query | more, accept="application/json"))
        if not more:
            return {title: lead for title in titles if (lead := pages.lead(title))}
    raise BadReplyError("Wikipedia's reply had too many parts. Try again later.")


@dataclass
class Pages:
    """Collects the replies to one request, which may come in several parts."""

    _normalized: dict[str, str] = field(default_factory=dict)
    _redirects: dict[str, str] = field(default_factory=dict)
    _texts: dict[str, str] = field(default_factory=dict)
    _posters: dict[str, str] = field(default_factory=dict)

    def read(self, body: bytes) -> dict[str, str]:
        """Read one reply. Returns the parameters that request the next part, if there is one."""
        try:
            reply = json.loads(body)
            if "error" in reply:
                raise BadReplyError(f"Wikipedia refused the request: {one_line(reply['error']['info'][:200])}")
            self._take(reply["query"])
            return {name: str(value) for name, value in reply.get("continue", {}).items() if name.endswith("continue")}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise BadReplyError(
                f"Wikipedia's reply is incomplete. Try again later, or check {WIKIPEDIA.setting}."
            ) from error

    def lead(self, article: str) -> Lead | None:
        asked = self._normalized.get(article, article.replace("_", " "))
        title = asked
        for _ in self._redirects:
            title = self._redirects.get(title, title)
        text, poster = self._texts.get(title, ""), self._posters.get(title, "")
        # A film with no article of its own often redirects to its novel, its director or its series.
        if not (text or poster) or (title != asked and not _OPENS_AS_A_FILM.search(text.partition("\n")[0])):
            return None
        return Lead(article_name(title)[:LONGEST_NAME], text, poster)

    def _take(self, found: dict[str, Any]) -> None:
        self._normalized |= {str(each["from"]): str(each["to"]) for each in found.get("normalized", ())}
        for each in found.get("redirects", ()):
            # The lead of an article is not about one of its sections.
            self._redirects[str(each["from"])] = "" if each.get("tofragment") else str(each["to"])
        pages = found.get("pages", ())
        for page in pages.values() if isinstance(pages, dict) else pages:
            if text := _opening(page.get("extract", "")):
                self._texts[page["title"]] = text
            if 0 < len(poster := page.get("thumbnail", {}).get("source", "")) <= LONGEST_ADDRESS:
                self._posters[page["title"]] = one_line(poster)


def _opening(extract: str) -> str:
    """As many whole paragraphs as fit, or else the start of the first."""
    text = "\n".join(filter(None, map(str.strip, printable(extract).split("\n"))))
    if len(text) <= _LONGEST_LEAD:
        return text
    return text[:_LONGEST_LEAD].rpartition("\n")[0] or text[:_LONGEST_LEAD].rsplit(" ", 1)[0] + "…"


def by_first_mention(cast: Sequence[str], lead: str) -> tuple[str, ...]:
    """Sort the cast by where the lead names them, since Wikidata gives no order.

    The search starts at a word such as "starring", so that a director who also acts does not come first.
    """
    stars = re.search(r"\b(?:[Ss]tar(?:s|ring)|cast|voices?)\b", lead)
    start = stars.start() if stars else 0
    text = lead[start:] + lead[:start]
    return tuple(sorted(cast, key=lambda name: at if (at := text.find(name)) >= 0 else len(text)))
