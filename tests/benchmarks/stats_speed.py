"""CPU time of the Stats page, from a key to its lines. It rates films and undoes that, so give it a copy of a home.

MATINEE_HOME=HOME python -m tests.benchmarks.stats_speed PROFILE
"""

import statistics
import sys
import time
from contextlib import closing

from engine.home import Home
from engine.progress import silent
from engine.session.command_context import CommandContext
from tui.pages.stats import StatsPage

PANES = {"80x24": (76, 18), "200x55": (196, 49)}
QUERIES = ("genre:drama year:90s", "by:kubrick", "stars:4-5", "slow thriller")


def shown(page, pane, act=lambda: None):
    width, height = pane
    start = time.process_time()
    act()
    page.refresh()
    if draw := page.view().detail.canvas:
        canvas = draw(width)
        top = max(canvas.focus.stop - height, 0)
        for y in range(top, top + height):
            canvas.line(y)
    return (time.process_time() - start) * 1000


def after_rating(session, page, pane):
    session.edits.rate(session.closest_film("heat 1995"), 0.5)
    session.stats.tally()  # every page shares the work of bringing the history up to date
    took = shown(page, pane)
    session.apply_undo(session.next_undo())
    return took


def timings(session, pane):
    page = StatsPage(session)
    yield "first showing", [shown(page, pane)]
    yield "after a rating", [after_rating(session, page, pane) for _ in range(9)]
    yield "another year", [shown(page, pane, step) for step in [page.do_dial_down] * 5 + [page.do_dial_up] * 5]
    yield "moving the cursor", [shown(page, pane, page.handler("down")) for _ in range(60)]
    page.do_top()
    for query in QUERIES:
        page.handler("filter")()
        starts = [query[:end] for end in range(1, len(query) + 1)]
        yield (
            f"typing {query}",
            [shown(page, pane, lambda typed=typed: page.text_input.set_text(typed)) for typed in starts],
        )
        page.text_input.cancel()


def main(profile):
    with closing(CommandContext(Home()).open(profile, silent)) as session:
        for name, pane in PANES.items():
            for what, took in timings(session, pane):
                print(f"{name:7}{what:30}median {statistics.median(took):6.1f} ms, slowest {max(took):6.1f} ms")


if __name__ == "__main__":
    main(sys.argv[1])
