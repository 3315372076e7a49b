"""What a newcomer picked in the first minute. It is no change to the diary, so undo passes it by."""

import json
from collections.abc import Mapping, Sequence

from engine.profiles.store.profile import Profile

_NAME = "first picks"


def first_picks(profile: Profile) -> dict[str, list[int]]:
    """By the name of each kind of film, the IMDb ids of some that are typical of it."""
    return dict(json.loads(profile.meta(_NAME) or "{}"))


def keep_first_picks(profile: Profile, picks: Mapping[str, Sequence[int]]) -> None:
    with profile.writing():
        profile.db.execute("REPLACE INTO meta VALUES (?, ?)", (_NAME, json.dumps(picks)))
