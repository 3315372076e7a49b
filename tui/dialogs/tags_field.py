"""A field of comma-separated tags, which suggests tags that are already in use."""

from collections.abc import Callable, Collection

from textual.suggester import Suggester

from tui.dialogs.form import TextField

# Takes the start of a tag and the tags to leave out, and returns the matching tags.
type FindTags = Callable[[str, Collection[str]], list[str]]


class TagsField(TextField):
    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder)
        self.find_tags: FindTags = lambda typed, excluded: []
        self.suggester = _TagSuggester(self)

    def suggestions(self, text: str) -> list[str]:
        """The tags that could complete the last one in `text`."""
        *earlier, last = (tag.strip() for tag in text.split(","))
        return self.find_tags(last, [*earlier, last])

    def completed(self, text: str) -> str | None:
        typed = text.rpartition(",")[2].lstrip()
        suggestions = self.suggestions(text)
        return text.removesuffix(typed) + suggestions[0] if suggestions else None

    def complete(self) -> None:
        self.fill(self.completed(self.value) or self.value)


class _TagSuggester(Suggester):
    def __init__(self, field: TagsField) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._field = field

    async def get_suggestion(self, value: str) -> str | None:
        return self._field.completed(value) if self._field.has_focus and value.rpartition(",")[2].strip() else None
