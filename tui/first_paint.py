"""The first screen, kept from the last run, so that a launch paints before the engine has loaded."""

from contextlib import suppress
from typing import Any

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.profile import Profile
from tui.charts import Line

_SETTING = "first-paint"


def _state(home: Home, profile: Profile, size: tuple[int, int]) -> list[Any]:
    """Everything that the picture depends on."""
    return [profile.name, profile.meta("revision"), home.setting("library"), *size]


def recall(home: Home, profile: Profile, size: tuple[int, int]) -> list[Line] | None:
    with suppress(TypeError, ValueError, AttributeError):
        state, picture = home.setting(_SETTING)
        if state == _state(home, profile, size):
            return [[(text, role) for text, role in line] for line in picture]
    return None


def keep(home: Home, profile: Profile, size: tuple[int, int], picture: list[Line]) -> None:
    with suppress(MatineeError):
        home.remember(_SETTING, [_state(home, profile, size), picture])
