"""The search box. Textual's Input lays the screen out again at every key, which costs more than the search."""

from tui.charts import Line

LONGEST = 200


class SearchBox:
    def __init__(self) -> None:
        self._before = self._after = ""
        self.focused = False

    @property
    def text(self) -> str:
        return self._before + self._after

    def clear(self) -> None:
        self._before = self._after = ""

    def insert(self, text: str) -> None:
        self._before += text[: LONGEST - len(self.text)]

    def edit(self, key: str) -> None:
        before, after = self._before, self._after
        less_a_word = before[: before.rstrip().rfind(" ") + 1]
        self._before, self._after = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+w": (less_a_word, after),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            **dict.fromkeys(("home", "ctrl+a"), ("", self.text)),
            **dict.fromkeys(("end", "ctrl+e"), (self.text, "")),
        }.get(key, (before, after))

    def line(self, width: int) -> Line:
        if not self.focused:
            return [("/ ", "key"), (self.text, "title") if self.text else ("finds any film", "dim")]
        return [("/ ", "key"), (self._before[-width:], "title"), ("▏", "key"), (self._after, "title")]
