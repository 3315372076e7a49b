"""Converting simple HTML to text with emphasis."""

from html.parser import HTMLParser

from engine.markup.emphasis import EmphasisSpan

_BLOCKS = frozenset(("p", "div", "blockquote", "ul", "ol"))
_INLINE = frozenset(("a", "b", "cite", "code", "del", "em", "i", "s", "span", "strike", "strong", "sub", "sup", "u"))
_ITALIC, _BOLD = frozenset(("i", "em", "cite")), frozenset(("b", "strong"))


class HtmlTextReader(HTMLParser):
    """Something that only looks like a tag, such as <spoiler>, is kept as text."""

    CDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[EmphasisSpan] = []
        self._open: set[str] = set()
        self._link_url = ""
        self._new_paragraph = False

    def handle_data(self, data: str) -> None:
        if self._new_paragraph:
            if not data.strip():
                return
            if self.pieces:
                self.pieces[-1] = self.pieces[-1]._replace(text=self.pieces[-1].text.rstrip())
            data, self._new_paragraph = f"\n\n{data.lstrip()}", False
        self.pieces.append(EmphasisSpan(data, italic=bool(self._open & _ITALIC), bold=bool(self._open & _BOLD)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS:
            self._new_paragraph = True
        elif tag == "br":
            self.handle_data("\n")
        elif tag == "li":
            self.handle_data("\n• ")
        elif tag == "a":
            self._link_url = dict(attrs).get("href") or ""
        elif tag in _INLINE:
            self._open.add(tag)
        else:
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self._open.discard(tag)
        if tag in _BLOCKS:
            self._new_paragraph = True
        elif tag == "a":
            if self._link_url and [piece.text for piece in self.pieces[-1:]] != [self._link_url]:
                self.handle_data(f" ({self._link_url})")
            self._link_url = ""
        elif tag not in _INLINE and tag not in ("br", "li"):
            self.handle_data(f"</{tag}>")
