"""Notes that are Letterboxd reviews. These are HTML, and are stored as they came so that they export unchanged."""

import html
import re

from engine.markup.emphasis import EmphasisSpan, as_typed, split_emphasis, trimmed
from engine.profiles.viewing import Viewing
from engine.text import printable
lazy from engine.markup.html_text import HtmlTextReader

LETTERBOXD = "Letterboxd"
_NOT_A_TAG = re.compile(r"<(?=[!?])")


def readable_note(viewing: Viewing) -> str:
    """A viewing's note without its HTML."""
    return readable_text(viewing.note, viewing.source)


def readable_text(note: str, source: str | None) -> str:
    return as_text(note) if _is_html(source) else note


def emphasised_note(viewing: Viewing) -> list[EmphasisSpan]:
    """A viewing's note as styled spans, for display."""
    spans = _spans(viewing.note) if _is_html(viewing.source) else [EmphasisSpan(viewing.note)]
    return [inner for span in spans for inner in split_emphasis(span)]


def editable_note(viewing: Viewing) -> str:
    """A viewing's note as it would be typed, so that editing a review keeps its emphasis."""
    return editable_text(viewing.note, viewing.source)


def editable_text(note: str, source: str | None) -> str:
    return as_typed(_spans(note)) if _is_html(source) and ("<" in note or "&" in note) else note


def note_to_store(viewing: Viewing, typed: str) -> str:
    """The text to store as this viewing's note, so that it is displayed as it was typed."""
    if not _is_html(viewing.source):
        return typed
    pieces = []
    for span in split_emphasis(EmphasisSpan(typed)):
        piece = html.escape(span.text, quote=False)
        piece = f"<i>{piece}</i>" if span.italic else piece
        pieces.append(f"<b>{piece}</b>" if span.bold else piece)
    return "".join(pieces)


def as_text(markup: str) -> str:
    return "".join(span.text for span in _spans(markup))


def _spans(markup: str) -> list[EmphasisSpan]:
    if "<" not in markup and "&" not in markup:
        return [EmphasisSpan(markup)]
    reader = HtmlTextReader()
    # The parser would drop a tag that is never closed, and anything from "<!" or "<?" to the next ">".
    closed, bracket, rest = markup.rpartition(">")
    reader.feed(_NOT_A_TAG.sub("&lt;", closed) + bracket + rest.replace("<", "&lt;"))
    reader.close()
    return trimmed(reader.pieces)


def as_review(viewing: Viewing) -> str:
    """A viewing's note for Letterboxd's importer."""
    return _on_one_line(viewing.note) if _is_html(viewing.source) else as_html(viewing.note)


def as_html(note: str) -> str:
    return _on_one_line(html.escape(note, quote=False).replace('"', "&quot;"))


def _on_one_line(markup: str) -> str:
    """Letterboxd does not document how its importer treats line breaks and backslashes, so both are encoded."""
    return printable(markup).replace("\\", "&#92;").replace("\n", "<br>")


def _is_html(source: str | None) -> bool:
    return LETTERBOXD in (source or "").split()
