"""Writes the key reference, the screenshots and the README's recording. Run by `make docs`.

The pictures show the real app with a made-up profile.
"""

import asyncio
import random
import re
import tempfile
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from animation import Frame, animate

from engine.build.fetching import prompts
from engine.home import Home
from engine.profiles.viewing import Viewing
from engine.progress import silent
from engine.recommend.filters import Filters
from engine.session.app_context import AppContext
from engine.session.command_context import CommandContext
from tui.app import MatineeApp
from tui.model.actions import key_reference

DOCS = Path(__file__).parent
LOVED = ("Collateral", "Chinatown", "Fargo (1996)", "Memento", "No Country for Old Men", "Zodiac", "Drive (2011)")
SIZE = (100, 26)
# The keys that lead to each screenshot.
SCREENSHOTS = {"clusters": ["f3", *"jjj"], "diary": ["f4"], "stats": ["f6"]}
TYPING_SECONDS = 0.12


class Step(NamedTuple):
    """Some keys, each of which makes a frame, and how long the last frame stays."""

    keys: list[str]
    seconds: float


STORY = {
    "Picks for you, with predicted stars and reasons": [Step([], 2.5), Step(["j"], 1), Step(["j"], 1.5)],
    "Press 5 to rate a film, and the list changes": [Step([], 1.2), Step(["5"], 2), Step(["j"], 1.5)],
    "Press f to ask for something": [Step(["f"], 0.8), Step([*"like Heat but funny"], 2), Step(["enter"], 1.5)],
    "Press l to log a viewing": [
        Step(["l"], 1),
        Step(["ctrl+u", *"30 dec 2026"], 0.3),
        Step(["tab", *"4.5"], 0.3),
        Step(["shift+tab", "shift+tab", *"Even better with friends"], 1.2),
        Step(["ctrl+s"], 1.2),
    ],
    "It is in your diary": [Step(["f4"], 3)],
    "See your year in charts": [Step(["f6"], 3), Step(["pagedown"], 0.5), Step(["pagedown"], 3)],
}


def make_up_a_profile(home):
    # Otherwise the app opens with its offer to download, and the story's keys would answer it.
    prompts.note_asked(home)
    rng = random.Random(4)
    session = CommandContext(home).open(None, silent)
    for title in LOVED:
        session.edits.rate(session.film_named(title), 5)
    picks = session.recommendations.picks(120, Filters(obscurity=3))[::2]
    for card in session.recommendations.cards(picks):
        day = date(2026, 1, 1) + timedelta(rng.randrange(365))
        stars = min(round(2 * rng.gauss(card.pick.stars - 0.7, 0.6)) / 2, 5)
        session.edits.log(card.pick.film, Viewing(str(day), stars, tags=("cinema",) * (rng.random() < 0.3)))
    session.close()


async def screenshot_after(pilot, *keys):
    await pilot.press(*keys)
    await pilot.app.queue.idle.wait()
    # The app fills in the reasons for a pick once the keyboard is quiet.
    await pilot.pause(0.3)
    return pilot.app.export_screenshot()


async def take_screenshots(home):
    async with MatineeApp(AppContext(home)).run_test(size=SIZE) as pilot:
        for name, keys in SCREENSHOTS.items():
            # The picture should fetch no font from the network.
            picture = re.sub(r"@font-face \{.*?\}", "", await screenshot_after(pilot, *keys), flags=re.DOTALL)
            (DOCS / "screenshots" / f"{name}.svg").write_text(picture, "utf-8")


async def record_story(home):
    frames = []
    async with MatineeApp(AppContext(home)).run_test(size=SIZE) as pilot:
        for caption, steps in STORY.items():
            for step in steps:
                for key in step.keys[:-1]:
                    frames.append(Frame(await screenshot_after(pilot, key), caption, TYPING_SECONDS))
                frames.append(Frame(await screenshot_after(pilot, *step.keys[-1:]), caption, step.seconds))
    (DOCS / "screenshots" / "recording.svg").write_text(animate(frames), "utf-8")


if __name__ == "__main__":
    (DOCS / "reference" / "keys.md").write_text(key_reference(), "utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Home(Path(scratch))
        make_up_a_profile(home)
        asyncio.run(take_screenshots(home))
        asyncio.run(record_story(home))
