"""Writes the key reference, and screenshots of the real app with a made-up profile. Run by `make docs`."""

import asyncio
import random
import re
import tempfile
from datetime import date, timedelta
from pathlib import Path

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
# The keys that lead on from each picture to the next.
PICTURES = {"for-you": "j", "clusters": "]]jjj", "diary": "]", "stats": "]]"}


def make_up_a_profile(home):
    rng = random.Random(4)
    session = CommandContext(home).open(None, silent)
    for title in LOVED:
        session.edits.rate(session.film_named(title), 5)
    for pick in (
        card.pick
        for card in session.recommendations.cards(session.recommendations.picks(120, Filters(obscurity=3))[::2])
    ):
        day = date(2026, 1, 1) + timedelta(rng.randrange(365))
        stars = min(round(2 * rng.gauss(pick.stars - 0.7, 0.6)) / 2, 5)
        session.edits.log(pick.film, Viewing(str(day), stars, tags=("cinema",) * (rng.random() < 0.3)))
    session.close()


async def take_pictures(home):
    app = MatineeApp(AppContext(home))
    async with app.run_test(size=(100, 26)) as pilot:
        for name, keys in PICTURES.items():
            await pilot.press(*keys)
            await app.queue.idle.wait()
            await pilot.pause()
            # The picture should fetch no font from the network.
            picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
            (DOCS / "screenshots" / f"{name}.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    (DOCS / "reference" / "keys.md").write_text(key_reference(), "utf-8")
    (DOCS / "screenshots").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        make_up_a_profile(Home(Path(scratch)))
        asyncio.run(take_pictures(Home(Path(scratch))))
