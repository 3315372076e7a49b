"""The message on the status line."""

from collections.abc import Callable, Sequence

from engine.errors import MatineeError
from tui.model.styled_text import TextSpan, TextStyle, plain


class Status:
    """A message stays until the next key."""

    def __init__(self) -> None:
        self.message: TextSpan | None = None

    def say(self, text: str) -> None:
        self.message = plain(text) if text else None

    def clear(self) -> None:
        self.message = None

    def show_error(self, text: str) -> None:
        self.message = TextSpan(text, TextStyle.ERROR)

    def add_warnings(self, warnings: Sequence[str]) -> None:
        if warnings:
            earlier = [self.message.text] if self.message else []
            self.show_error(" ".join([*earlier, *warnings]))

    def attempt(self, work: Callable[[], object]) -> None:
        """Run `work`, and show its error if it fails."""
        try:
            work()
        except MatineeError as error:
            self.show_error(str(error))
