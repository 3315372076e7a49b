"""Fitting a line into terminal cells, where one character may take two."""

from rich.cells import cell_len, set_cell_size

from engine.text import one_line
from tui.model.styled_text import Line, TextSpan, plain

_MIN_SHOWN = 4


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def fitted(line: Line, width: int, *, right: bool = False) -> list[TextSpan]:
    """Exactly `width` cells on one line, with an ellipsis where it is cut."""
    kept: list[TextSpan] = []
    for at, span in enumerate(line):
        text = one_line(span.text)
        length = cell_len(text)
        if length > width or (length == width and any(rest.text for rest in line[at + 1 :])):
            return [*kept, span._replace(text=cut(text + " ", width))]
        kept.append(span if text is span.text else span._replace(text=text))
        width -= length
    if not width:
        return kept
    return [plain(" " * width), *kept] if right else [*kept, plain(" " * width)]


def cut(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def spread(left: Line, right: Line, width: int) -> list[TextSpan]:
    """Put `left` and `right` at the two ends of a line. If they do not fit, `right` is shortened first."""
    room = min(width_of(right), width - width_of(left) - 2)
    if room < min(width_of(right), _MIN_SHOWN):
        return fitted(left, width)
    return [*fitted(left, width - room), *fitted(right, room)]
