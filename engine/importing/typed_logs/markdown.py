"""The lists and tables of a Markdown file, without their markup."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.importing.typed_logs.lines import TypedLine, parse_lines
from engine.tables import NumberedRow

_FRONT_MATTER = re.compile(r"---\r?\n.{0,5000}?\n---(?=\r?\n|$)", re.DOTALL)
_HEADING_ID = re.compile(r" ?\{#[\w-]+\}$")
# Obsidian's [[note]], [[folder/note]] and [[note|as shown]].
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*/)?([^\[\]|]*?)(?:\\?\|([^\[\]]*))?\]\]")


@dataclass
class MarkdownTable:
    heading: str
    rows: list[NumberedRow] = field(default_factory=list)
    # The IMDb link of each row that has one, by its line.
    imdb_urls: dict[int, str] = field(default_factory=dict)


@dataclass
class MarkdownDocument:
    items: list[TypedLine] = field(default_factory=list)
    tables: list[MarkdownTable] = field(default_factory=list)


def parse(text: str) -> MarkdownDocument:
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _WIKI_LINK.sub(_link_text, text)
    # Indented text is a note on the line above, not code.
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code").parse(text)
    document, heading, depth, line = MarkdownDocument(), "", 0, 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        if token.type.startswith("list_item"):
            depth += token.nesting
        elif token.type == "table_open":
            document.tables.append(MarkdownTable(heading))
        elif token.type == "tr_open":
            document.tables[-1].rows.append((line, []))
        elif token.type == "inline":
            opener, items = tokens[index - 1], _lines(token, line)
            if opener.tag in ("th", "td"):
                _add_cell(document.tables[-1], items)
            elif opener.type == "heading_open":
                heading = items[0].text = _HEADING_ID.sub("", items[0].text)
                items[0].heading_level = int(opener.tag[1])
                document.items += items[:1] if heading else []
            elif len(items) > 1 and all(item.text.startswith("|") for item in items):
                document.tables.append(_malformed_table(items, heading))
            else:
                is_quoted, starts_item = (
                    tokens[index - 2].type == each for each in ("blockquote_open", "list_item_open")
                )
                document.items += _with_depth(items, depth + is_quoted, starts_item=starts_item)
    return document


def _link_text(link: re.Match[str]) -> str:
    note, shown = link[1], link[2]
    return "" if link[0].startswith("!") else note if not shown or note.startswith(shown) else shown


def _add_cell(table: MarkdownTable, items: list[TypedLine]) -> None:
    line, cells = table.rows[-1]
    cells.append("\n".join(item.text for item in items))
    if imdb_url := next(filter(None, (item.imdb_url for item in items)), ""):
        table.imdb_urls.setdefault(line, imdb_url)


def _malformed_table(items: list[TypedLine], heading: str) -> MarkdownTable:
    """A table whose rule under the header is missing or too short, so that Markdown sees a paragraph."""
    rows = [(item.line, [cell.strip() for cell in item.text[1:].removesuffix("|").split("|")]) for item in items]
    filled = [row for row in rows if "".join(row[1]).strip("-: ")]
    return MarkdownTable(heading, filled or rows, {item.line: item.imdb_url for item in items if item.imdb_url})


def _with_depth(items: list[TypedLine], depth: int, *, starts_item: bool) -> list[TypedLine]:
    """Set the depth of a paragraph's lines. In a list item, later lines are nested under the first."""
    placed = []
    for item in items:
        is_first = starts_item and item is items[0]
        for plain in [item] if is_first else parse_lines([(item.line, item.text)]):
            item.text, item.is_marked = plain.text, is_first or plain.is_marked
            item.depth = 2 * depth + (depth > 0 and not is_first)
            placed += [item] if item.text else []
    return placed


def _lines(inline: Token, line: int) -> list[TypedLine]:
    items, parts = [TypedLine(line, "")], [list[str]()]
    for child in inline.children or ():
        if child.type in ("softbreak", "hardbreak") or (
            child.type == "html_inline" and child.content.startswith("<br")
        ):
            items.append(TypedLine(line + len(items), ""))
            parts.append([])
        elif child.type in ("text", "code_inline"):
            parts[-1].append(child.content)
        elif child.type == "s_open":
            items[-1].is_struck_out = True
        elif child.type == "link_open" and "imdb.com/" in (imdb_url := str(child.attrs["href"])):
            items[-1].imdb_url = items[-1].imdb_url or imdb_url
    for item, texts in zip(items, parts, strict=True):
        item.text = "".join(texts).strip()
    return items
