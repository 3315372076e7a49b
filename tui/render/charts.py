"""Charts made of block characters, for the app and the commands alike."""

from collections.abc import Sequence

_RISING, _WIDENING = " ▁▂▃▄▅▆▇█", " ▏▎▍▌▋▊▉█"


def sparkline(values: Sequence[float]) -> str:
    return columns(values, 1)[0].replace(" ", "▁")


def columns(values: Sequence[float], height: int, top: float | None = None) -> list[str]:
    """A column chart with one character per value, top line first. Any value above zero is visible."""
    top = top or max(values, default=0) or 1
    eighths = [max(round(8 * height * value / top), value > 0) for value in values]
    return ["".join(_RISING[min(max(each - 8 * level, 0), 8)] for each in eighths) for level in reversed(range(height))]


def bar(share: float, width: int) -> str:
    eighths = max(round(8 * width * share), share > 0)
    return ("█" * (eighths // 8) + _WIDENING[eighths % 8].strip()).ljust(width)


def dial(position: int, last: int) -> str:
    return "●" * (position + 1) + "○" * (last - position)
