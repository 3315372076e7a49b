"""Signing in, as questions that the app and the shell both ask, and keeping the token that results."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from engine.errors import MatineeError, reading
from engine.home import Home, moving, replacing
from engine.profiles.store.stable_ids import digest
from engine.sources.adapter import Adapter
from engine.sources.kinds import Kind
from engine.sources.store import Source


@runtime_checkable
class Remote(Adapter, Protocol):
    """An adapter that signs in."""

    @property
    def token_owner(self) -> str:
        """The address and account that the token belongs to. It is stored under this, so no other can be sent it."""

    def begin_sign_in(self, home: Home) -> SignIn:
        """May use the network, to see what the server offers."""


class Question(NamedTuple):
    label: str
    is_secret: bool = True
    default: str = ""


@dataclass(frozen=True)
class SignedIn:
    # The adapters that the person may mean. There are several only if a streaming service has yet to be chosen.
    choices: Sequence[Remote]
    token: str = field(default="", repr=False)

    @property
    def adapter(self) -> Remote:
        (only,) = self.choices
        return only

    def only(self, choice: Remote) -> SignedIn:
        return replace(self, choices=[choice])


class Code(NamedTuple):
    """A code that the person enters on the service's own page."""

    instructions: str
    check: Callable[[], SignedIn | None]  # None until they have entered it


class SignIn(NamedTuple):
    about: str
    questions: Sequence[Question]
    with_answers: Callable[..., SignedIn]  # takes one text for each question
    with_code: Callable[[], Code] | None = None  # used if the first question is left empty


def server_at(kind: Kind, typed: str) -> Remote:
    """The adapter of a media server that has yet to be signed in to. Each one's class has `at`."""
    server: Remote = kind.adapter_class.at(typed)  # type: ignore[attr-defined]
    return server


def remote_of(source: Source) -> Remote:
    if not isinstance(adapter := source.adapter, Remote):
        raise MatineeError(f"“{source.name}” needs no signing in.")
    return adapter


def checked_token(text: str, what: str = "token") -> str:
    """A token goes in a header, so it may hold only plain characters."""
    if not text.strip():
        raise MatineeError(f"No {what} was given.")
    if not re.fullmatch(r"[\w.~+/=:-]{1,4000}", text.strip(), re.ASCII):
        raise MatineeError(f"That is not a {what}: it has a space or another character that no {what} has.")
    return text.strip()


def expired(label: str) -> str:
    advice = "Sign in again on the Sources page, or with `matinee source sign-in`"
    return f"{label} did not accept the saved sign-in, which may have expired. {advice}."


class Tokens:
    """A private file for each token, apart from everything that is exported, backed up or synced."""

    def __init__(self, home: Home) -> None:
        self._home, self._folder = home, home.sources.with_name("tokens")

    def get(self, adapter: Remote) -> str:
        """Empty if there is none."""
        path = self._path(adapter)
        with reading(path):
            return path.read_text("ascii", "ignore").strip() if path.exists() else ""

    def save(self, adapter: Adapter, token: str) -> None:
        assert isinstance(adapter, Remote)
        self._home.prepare(self._folder)
        with replacing(self._path(adapter)) as draft:
            draft.write_text(token, "ascii")

    def keep_only(self, adapters: Iterable[Adapter]) -> None:
        in_use = {self._path(each) for each in adapters if isinstance(each, Remote)}
        for path in set(self._folder.glob("*.token")) - in_use:
            with moving(path, "delete"):
                path.unlink(missing_ok=True)

    def _path(self, adapter: Remote) -> Path:
        return self._folder / f"{digest(type(adapter).__name__, adapter.token_owner)}.token"
