"""A field of tags between commas, which offers those that are in use."""

from collections.abc import Callable, Collection

from textual.suggester import Suggester

from tui.dialogs.form import TextField

Starting = Callable[[str, Collection[str]], list[str]]


class TagsField(TextField):
    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder)
        self.starting: Starting = lambda typed, but: []
        self.suggester = _RestOfTag(self)

    def offered(self, text: str) -> list[str]:
        """The tags that the last one in `text` may become."""
        *earlier, last = (tag.strip() for tag in text.split(","))
        return self.starting(last, [*earlier, last])

    def completed(self, text: str) -> str | None:
        typed = text.rpartition(",")[2].lstrip()
        offered = self.offered(text)
        return text.removesuffix(typed) + offered[0] if offered else None

    def complete(self) -> None:
        self.fill(self.completed(self.value) or self.value)


class _RestOfTag(Suggester):
    def __init__(self, field: TagsField) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._field = field

    async def get_suggestion(self, value: str) -> str | None:
        return self._field.completed(value) if self._field.has_focus and value.rpartition(",")[2].strip() else None
