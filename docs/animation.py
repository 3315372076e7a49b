"""Joins Textual's SVG screenshots into one animated SVG.

The frames are stacked like a strip of film, and a CSS animation moves the strip past the window. GitHub plays that in a
README. Each distinct row of the terminal is stored once, which keeps the file small.
"""

import re
from collections import defaultdict
from html import escape
from itertools import groupby
from typing import NamedTuple
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
# Rich draws text 20 pixels high, in rows of this height.
ROW_HEIGHT = 24.4
CAPTION_HEIGHT = 56
MARGIN = 10
STYLE = """
text { font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 20px }
rect { shape-rendering: crispEdges }
.caption { font-size: 24px; font-weight: bold; fill: #fff; text-anchor: middle }
"""


class Frame(NamedTuple):
    screenshot: str
    caption: str
    seconds: float


def animate(frames: list[Frame]) -> str:
    terminal = ElementTree.fromstring(frames[0].screenshot).find(f".//{SVG}clipPath/{SVG}rect")
    width = round(float(terminal.attrib["width"])) + 2 * MARGIN
    height = round(float(terminal.attrib["height"])) + CAPTION_HEIGHT + MARGIN
    duration = sum(frame.seconds for frame in frames)

    row_ids: dict[str, int] = {}
    style_ids: dict[str, int] = {}
    strip, keyframes, elapsed = [], [], 0.0
    for index, frame in enumerate(frames):
        ids = [row_ids.setdefault(row, len(row_ids)) for row in rows_of(frame.screenshot, style_ids)]
        strip += [
            f'<g transform="translate({MARGIN} {index * height + CAPTION_HEIGHT})">',
            f'<text class="caption" x="{width // 2 - MARGIN}" y="-20">{escape(frame.caption)}</text>',
            "".join(f'<use href="#r{row_id}"/>' for row_id in ids),
            "</g>",
        ]
        keyframes.append(f"{elapsed / duration:.3%} {{ transform: translateY({-index * height}px) }}")
        elapsed += frame.seconds

    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">',
        f"<style>{STYLE}",
        *(f".s{style_id} {{ {style} }}" for style, style_id in style_ids.items()),
        f"#strip {{ animation: play {duration:.2f}s step-end infinite }}",
        f"@keyframes play {{ {' '.join(keyframes)} }}",
        "</style><defs>",
        *(f'<g id="r{row_id}">{row}</g>' for row, row_id in row_ids.items()),
        f'</defs><rect width="{width}" height="{height}" rx="8" fill="#292929"/>',
        # The inner svg hides the other frames when a browser gives the picture more room than it needs.
        f'<svg width="{width}" height="{height}"><g id="strip">',
        *strip,
        "</g></svg></svg>",
    ]
    return "\n".join(lines) + "\n"


def rows_of(screenshot: str, style_ids: dict[str, int]) -> list[str]:
    """The SVG of each row of the terminal. Text styles that are new are added to `style_ids`."""
    styles = dict(re.findall(r"\.(terminal-\d+-r\d+) \{ (.*?) \}", screenshot))
    terminal = ElementTree.fromstring(screenshot).find(f"{SVG}g[@clip-path]")

    rows = defaultdict(str)
    for (y, fill), cells in groupby(terminal.iter(f"{SVG}rect"), lambda cell: (cell.get("y"), cell.get("fill"))):
        cells = list(cells)
        width = sum(float(cell.attrib["width"]) for cell in cells)
        rows[float(y) // ROW_HEIGHT] += (
            f'<rect x="{cells[0].get("x")}" y="{y}" width="{width:g}" height="{cells[0].get("height")}" fill="{fill}"/>'
        )
    for text in terminal.iter(f"{SVG}text"):
        if text.text and text.text.strip():
            style_id = style_ids.setdefault(styles[text.attrib["class"]], len(style_ids))
            x, y, length = text.get("x"), text.attrib["y"], text.get("textLength")
            rows[float(y) // ROW_HEIGHT] += (
                f'<text class="s{style_id}" x="{x}" y="{y}" textLength="{length}">{escape(text.text)}</text>'
            )
    return list(rows.values())
