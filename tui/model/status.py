"""What the person was last told."""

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

    def complain(self, text: str) -> None:
        self.message = TextSpan(text, TextStyle.ERROR)

    def add_warnings(self, warnings: Sequence[str]) -> None:
        if warnings:
            said = [self.message.text] if self.message else []
            self.complain(" ".join([*said, *warnings]))

    def attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except MatineeError as error:
            self.complain(str(error))
