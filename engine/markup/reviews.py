"""Letterboxd's reviews are HTML. They are stored as they came, so that they can go back unchanged."""

import html

from engine.markup.emphasis import Stretch, as_typed, trimmed, with_typed_emphasis
from engine.profiles.viewing import Viewing
from engine.text import printable

LETTERBOXD = "Letterboxd"


def readable_note(viewing: Viewing) -> str:
    """A viewing's note without its HTML."""
    return readable_text(viewing.note, viewing.source)


def readable_text(note: str, source: str | None) -> str:
    return as_text(note) if _is_html(source) else note


def emphasised_note(viewing: Viewing) -> list[Stretch]:
    """A viewing's note as it is to be shown."""
    stretches = _stretches(viewing.note) if _is_html(viewing.source) else [Stretch(viewing.note)]
    return [inner for stretch in stretches for inner in with_typed_emphasis(stretch)]


def editable_note(viewing: Viewing) -> str:
    """A viewing's note as it would be typed, so that editing a review keeps its emphasis."""
    return editable_text(viewing.note, viewing.source)


def editable_text(note: str, source: str | None) -> str:
    return as_typed(_stretches(note)) if _is_html(source) and ("<" in note or "&" in note) else note


def note_to_store(viewing: Viewing, typed: str) -> str:
    """What to store as this viewing's note, so that it shows as typed."""
    if not _is_html(viewing.source):
        return typed
    pieces = []
    for stretch in with_typed_emphasis(Stretch(typed)):
        piece = html.escape(stretch.text, quote=False)
        piece = f"<i>{piece}</i>" if stretch.italic else piece
        pieces.append(f"<b>{piece}</b>" if stretch.bold else piece)
    return "".join(pieces)


def as_text(markup: str) -> str:
    return "".join(stretch.text for stretch in _stretches(markup))


def _stretches(markup: str) -> list[Stretch]:
    if "<" not in markup and "&" not in markup:
        return [Stretch(markup)]
    from engine.markup.html_text import TextReader

    reader = TextReader()
    try:
        reader.feed(markup)
        reader.close()
    except AssertionError:  # how the parser refuses "<![" followed by nonsense
        return [Stretch(markup)]
    return trimmed(reader.pieces)


def as_review(viewing: Viewing) -> str:
    """A viewing's note for Letterboxd's importer."""
    return _on_one_line(viewing.note) if _is_html(viewing.source) else as_html(viewing.note)


def as_html(note: str) -> str:
    return _on_one_line(html.escape(note, quote=False).replace('"', "&quot;"))


def _on_one_line(markup: str) -> str:
    """The importer's rules say nothing about line breaks or backslashes."""
    return printable(markup).replace("\\", "&#92;").replace("\n", "<br>")


def _is_html(source: str | None) -> bool:
    return LETTERBOXD in (source or "").split()
