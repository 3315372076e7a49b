"""Fitting text into terminal cells, where one character may take two."""

from collections.abc import Iterable

from rich.cells import cell_len, chop_cells, set_cell_size

from engine.text import one_line, printable
from tui.charts import Line


def fitted(text: str, width: int) -> str:
    """Exactly `width` cells of it."""
    text, width = one_line(text), max(width, 0)
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, width)


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def clipped(line: Line, width: int) -> Line:
    """The line, cut or padded to exactly `width` cells."""
    kept: Line = []
    for text, role in line:
        if (length := cell_len(text)) > width:
            return [*kept, (fitted(text.rstrip(), width), role)]
        kept.append((text, role))
        width -= length
    return [*kept, (" " * width, "")]


def spread(left: Line, right: Line, width: int) -> Line:
    """One at each end. The right gives way first."""
    room = min(width_of(right), width - width_of(left) - 2)
    return [*clipped(left, width - room), *clipped(right, room)] if room > 3 else left


def wrapped(text: str, width: int, role: str = "", indent: str = "") -> list[Line]:
    """`indent` goes before every line but the first."""
    width = max(width, len(indent) + 4)
    lines: list[str] = []
    for paragraph in printable(text).split("\n"):
        line, used = "", 0
        for word in paragraph.split(" "):
            for piece in [word] if cell_len(word) <= width - len(indent) else chop_cells(word, width - len(indent)):
                if used and used + cell_len(piece) > width:
                    lines.append(line.rstrip())
                    line, used = indent, len(indent)
                line, used = f"{line}{piece} ", used + cell_len(piece) + 1
        lines.append(line.rstrip())
    return [[(line, role)] for line in lines]


def paragraphs(texts: Iterable[str], width: int, role: str = "") -> list[Line]:
    return [line for text in texts for line in wrapped(text, width, role)]
