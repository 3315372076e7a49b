"""Turning lines of styled text into what Textual draws. Control codes are removed here, for every widget."""

from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content, Span
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from engine.text import printable
from tui.model.styled_text import BLANK, Line, TextSpan, TextStyle, text_of


def as_content(lines: Sequence[Line]) -> Content:
    """For text that Textual wraps and selects."""
    texts, spans, at = [], [], 0
    for line in lines:
        for span in line:
            text = printable(span.text)
            if span.style != TextStyle.PLAIN and text.strip():
                spans.append(Span(at, at + len(text), f".{span.style}"))
            texts.append(text)
            at += len(text)
        texts.append("\n")
        at += 1
    return Content("".join(texts[:-1]), spans)


@lru_cache(128)
def wrapped(line: tuple[TextSpan, ...], width: int) -> Sequence[Sequence[Line]]:
    """Split the text into paragraphs, and wrap each into lines."""
    text = text_of(line)
    if text.isprintable() and cell_len(text) <= width:
        return [[line]]
    paragraphs = as_content([line]).expand_tabs().split(allow_blank=True)
    return [[_as_line(each) for each in paragraph.wrap(width)] or [BLANK] for paragraph in paragraphs]


def _as_line(content: Content) -> Line:
    text, spans, at = content.plain, [], 0
    for span in sorted(content.spans, key=lambda span: span.start):
        spans += [
            TextSpan(text[at : span.start]),
            TextSpan(text[span.start : span.end], TextStyle(str(span.style)[1:])),
        ]
        at = span.end
    return [*spans, TextSpan(text[at:])]


def component_style(widget: Widget, name: str) -> Style:
    """Only the rules that app.tcss sets for it. Textual's own partial style loses the background and reverse video."""
    styles = widget.get_component_styles(name)
    return Style(
        background=styles.background if styles.has_rule("background") else None,
        foreground=styles.color if styles.has_rule("color") else None,
        bold=styles.text_style.bold,
        italic=styles.text_style.italic,
        dim=styles.text_style.dim,
        underline=styles.text_style.underline,
        reverse=styles.text_style.reverse,
    )


class LinePainter:
    """Turns lines into strips for a Line API widget, on top of one base style."""

    def __init__(self, widget: Widget, base: Style) -> None:
        self._styles: dict[TextStyle, RichStyle] = {
            style: (base + component_style(widget.screen, style)).rich_style for style in TextStyle
        }

    def strip(self, line: Line) -> Strip:
        """`line` must already be fitted or wrapped, which also removes control codes."""
        return Strip([Segment(span.text, self._styles[span.style]) for span in line if span.text])
