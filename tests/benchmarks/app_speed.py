"""Times the app in a pseudo-terminal, and compares it with the bare Textual apps of floor.py in the same run."""

import json
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from tests.benchmarks.terminal import Terminal

FLOOR = Path(__file__).with_name("floor.py")
TYPED = ("the third man", "eternal sunshine", "amelie 2001", "kurosawa", "blade runer")
ASKED = ("slow-burn korean thriller", "like Heat but funny", "90s, no horror", "toni collette", "cosy, for my kids")
ASKED_OF_THE_DIARY = ("march 2022", "some words", "stars:4-5 by:kubrick")
DOWN, PAGE_DOWN, ESC, CTRL_P = "\x1b[B", "\x1b[6~", "\x1b[27u", "\x10"
SCREENS = ("\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~", "\x1b[18~")
FOR_YOU, RATE, CLUSTERS, DIARY, WATCHLIST, *_ = SCREENS
CTRL_HOME = "\x1b[1;5H"
LAUNCHES, TURN = 21, 4
# Moving down alone would sometimes stop on a heading, where a film's keys do nothing.
TO_A_TOP_PICK = "gj"


def launch(words, env, first_paint, answer):
    """Seconds until the answer to a key that is pressed the moment anything shows."""
    with Terminal(words, env) as terminal:
        terminal.until(first_paint)
        terminal.type("j")
        seconds = terminal.until(answer)
        terminal.rest(0.2)
    return seconds


def second_pick(matinee, env):
    """The end of the film's label. It appears in the pane once the cursor has moved to the film."""
    command = [matinee, "recommend", "--sections", "-n", "2", "--json"]
    first, second = json.loads(subprocess.check_output(command, env=env))
    ends = [f"{pick['title'].split()[-1]} ({pick['year']})" for pick in (first, second)]
    assert ends[0] != ends[1]
    return ends[1]


def launches(matinee, python, env):
    answer = second_pick(matinee, env)
    pairs = [
        (launch([matinee], env, "▸", answer), launch([python, FLOOR], env, "Painted", "Answered"))
        for _ in range(LAUNCHES)
    ]
    ours, floor = map(statistics.median, zip(*pairs, strict=True))
    return {
        "empty Textual app, to the first key answered": f"{1000 * floor:.0f} ms",
        "launch, to the first key answered": f"{1000 * ours:.0f} ms, {ours / floor:.2f}x",
    }


def slowest(presses):
    return np.percentile([seconds for seconds in presses if seconds], 95)


class Turns:
    """Times keys by name. The machine's speed drifts, so the bare DataTable is timed after every few keys."""

    def __init__(self, terminal, table):
        self.press, self._table = terminal.press, table
        self.rest = terminal.rest
        self.timed, self.references = defaultdict(list), defaultdict(list)
        self._rows_left = 0

    def time(self, name, key, patience=0.5):
        self.timed[name].append(self.press(key, patience))
        if len(self.timed[name]) % TURN == 0:
            self.references[name] += [self._move_cursor() for _ in range(TURN)]

    def each(self, name, keys, then=()):
        for key in keys:
            self.time(name, key)
            for other in then:
                self.press(other)

    def typing(self, name, queries, opener="f", closer=ESC):
        for text in queries:
            self.press(opener)
            for key in text:
                self.time(name, key, 0.3)
                # Reasons are painted after a pause, and would be counted against the next key.
                self.rest(0.12)
            self.press(closer)

    def ratios(self):
        every = [seconds for presses in self.references.values() for seconds in presses]
        return {"DataTable cursor": f"{1000 * slowest(every):.1f} ms"} | {
            name: f"{1000 * slowest(presses):.1f} ms, {slowest(presses) / slowest(self.references[name]):.1f}x"
            for name, presses in self.timed.items()
        }

    def _move_cursor(self):
        if not self._rows_left:
            self._table.press(CTRL_HOME + DOWN * 25)
            self._rows_left = 170
        self._rows_left -= 1
        return self._table.press(DOWN)


def key_presses(turns):
    press, each = turns.press, turns.each
    each("move", [DOWN] * 60)
    each("page down", [PAGE_DOWN] * 20)
    press(TO_A_TOP_PICK)
    each("rate, to the new list", "45342" * 8, then=TO_A_TOP_PICK)
    each("undo", "u" * 32)
    press(TO_A_TOP_PICK)
    each("watchlist, on and off", "w" * 20)
    each("obscurity dial", ">>>><<<<" * 3)
    press(TO_A_TOP_PICK)
    each("open a film", "\r" * 20, then=[ESC])
    each("similar films", "s" * 20, then=[ESC, "j"])
    press(TO_A_TOP_PICK)
    each("open the log form", "l" * 20, then=[ESC])
    press("l" + "\t" * 4)
    each("type a note", "A fine film, if long")
    press(ESC)
    each("open the palette", CTRL_P * 20, then=[ESC])
    each("open the keys", "?" * 20, then=[ESC])
    for opener in ("l", CTRL_P, "?", "\r", "s") * 4:
        press(opener)
        turns.time("close a dialog, or go back", ESC)
    for _ in range(20):
        press(TO_A_TOP_PICK)
        press("l")
        turns.time("save the log form", "\r")
    each("not for me", "x" * 20, then=TO_A_TOP_PICK)
    each("change method", "m" * 24)
    each("change screen", (*SCREENS[1:], FOR_YOU) * 4)
    for stars in "4534":
        press(TO_A_TOP_PICK)
        press(stars)
        each("change screen, each after a rating", (*SCREENS[1:], FOR_YOU))
    turns.typing("type a query", ASKED)
    turns.typing("type in search", TYPED, "/", "\r")
    press(CLUSTERS)
    each("cluster dial", ">>>><<<<" * 3)
    press(DIARY)
    turns.typing("type a query in the diary", ASKED_OF_THE_DIARY)
    each("rate in the diary", "12" * 10, then="j")
    press(WATCHLIST)
    each("rate on the watchlist", "43" * 10, then="j")


def keys(matinee, python, env):
    with Terminal([python, FLOOR, "table"], env) as table:
        table.until("Painted")
        table.rest()
        with Terminal([python, FLOOR, "table"], env) as floor:
            floor.until("Painted")
            floor.rest()
            textuals = Turns(floor, table)
            textuals.each("Textual's own palette", CTRL_P * 12, then=[ESC])
            textuals.each("a modal form", "m" * 12, then=[ESC])
        with Terminal([matinee], env) as terminal:
            terminal.until("▸")
            terminal.rest(1.5)
            key_presses(ours := Turns(terminal, table))
            before = terminal.cpu_seconds()
            time.sleep(5)
            resting = {
                "CPU while idle": f"{(terminal.cpu_seconds() - before) / 5:.2%}",
                "peak memory": f"{terminal.megabytes():.0f} MB",
            }
    return textuals.ratios() | ours.ratios() | resting
