"""Times the app's launch against an earlier release, and a rating on For you against DataTable's cursor.

    python -m tests.benchmarks.front_page_speed HOME EARLIER_PROGRAM EARLIER_HOME [--films 2000]

Each home has the full-size library, as that program compiled it. Both are copied, and get the same made-up diary.
The programs take turns. CPU times are given too, since they mean more on a busy machine.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from tests.benchmarks.app_speed import FLOOR, TO_A_TOP_PICK, Turns
from tests.benchmarks.bench import write_history
from tests.benchmarks.terminal import Terminal

LAUNCHES = 15
RATINGS = "45342" * 12


class Program(NamedTuple):
    path: Path
    env: dict

    def run(self, *words):
        return subprocess.run([self.path, *words], env=self.env, check=True, capture_output=True).stdout


def prepared(path, home, copy, history):
    env = os.environ | {"MATINEE_HOME": str(shutil.copytree(home, copy))}
    program = Program(path, env)
    program.run("import", history)
    return program


def second_pick(program, *options):
    """The end of the film's label, which the pane shows once the cursor has moved to it."""
    pick = json.loads(program.run("recommend", "-n", "2", "--json", *options))[1]
    return f"{pick['title'].split()[-1]} ({pick['year']})"


def launch(program, answer):
    """The seconds, and the CPU seconds, until the answer to a key that is pressed at the first paint."""
    with Terminal([program.path], program.env) as terminal:
        terminal.until("▸")
        terminal.type("j")
        return terminal.until(answer), terminal.cpu_seconds()


def compare_launches(now, earlier):
    answers = second_pick(now, "--sections"), second_pick(earlier)
    turns = [(*launch(now, answers[0]), *launch(earlier, answers[1])) for _ in range(LAUNCHES + 1)][1:]
    seconds, cpu, earlier_seconds, earlier_cpu = (1000 * statistics.median(each) for each in zip(*turns, strict=True))
    print(f"Launch: {seconds:.0f} ms against {earlier_seconds:.0f} ms, {seconds / earlier_seconds:.2f}x")
    print(f"Launch, in CPU time: {cpu:.0f} ms against {earlier_cpu:.0f} ms, {cpu / earlier_cpu:.2f}x")


def time_ratings(name, program):
    with (
        Terminal([sys.executable, FLOOR, "table"], program.env) as table,
        Terminal([program.path], program.env) as terminal,
    ):
        table.until("Painted")
        terminal.until("▸")
        table.rest()
        terminal.rest(1.5)
        turns = Turns(terminal, table)
        turns.each("rating", RATINGS, then=TO_A_TOP_PICK)
    ours, cursor = (1000 * statistics.median(filter(None, each["rating"])) for each in (turns.timed, turns.references))
    print(f"A rating, {name}: median {ours:.1f} ms, {ours / cursor:.1f}x; 95th percentile {turns.ratios()['rating']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("home", "earlier_program", "earlier_home"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--films", type=int, default=2000, help="the size of the diary")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_history(history := scratch / "history.csv", ActiveLibrary(Home(options.home)).open(), options.films)
        now = prepared(Path(sys.executable).with_name("matinee"), options.home, scratch / "now", history)
        os.environ.pop("PYTHONPATH", None)  # or the earlier program might run today's code
        earlier = prepared(options.earlier_program, options.earlier_home, scratch / "earlier", history)
        compare_launches(now, earlier)
        time_ratings("now", now)
        time_ratings("earlier", earlier)


if __name__ == "__main__":
    main()
