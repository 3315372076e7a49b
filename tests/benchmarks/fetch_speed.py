"""Times `matinee data get facts` in real time, against a loopback Wikimedia with the reported limits and latencies.

    python -m tests.benchmarks.fetch_speed HOME [--wikipedia 0.6] [--each-lead 0] [--wikidata 2] [--throttled]
                                                [--to-the-end]

HOME has the full-size library, and is copied. The mock serves the stand-in facts from MATINEE_TEST_DATA, and the diary
is 1,000 films of a real one. The run ends when Wikidata's facts are in and the diary and its picks are described.
With --to-the-end it also waits for every synopsis, and compares the estimates that were shown with the real time left.
"""

import argparse
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pandas as pd
from pyoxigraph import Store

from engine.build.fetching.manage_facts import remove_facts
from engine.build.installed.active_library import ActiveLibrary
from engine.build.offers import WELL_KNOWN_FILMS
from engine.build.wikimedia.priority import well_known
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.facts_file import read_facts
from tests.engine.build.wikimedia_server import API, SPARQL, Answer, Wikimedia, made_up, serving_wikimedia
from tests.support import COMMAND, ROOT

DATA = Path(os.environ.get("MATINEE_TEST_DATA", ROOT.parent / "shared")) / "data/today"
DIARY, PICKS = 1000, 50
THROTTLED = "/throttled"  # an address that answers one query, and then asks for a pause of 1,000 s


class LimitedWikimedia(Wikimedia):
    """Takes as long as `options` say, and counts every request that breaks a published limit."""

    def __init__(self):
        super().__init__()
        self.options, self.violations, self.reply_seconds = None, Counter(), {SPARQL: [], API: []}
        self._busy = {SPARQL: threading.Lock(), API: threading.Lock()}
        self._paused_until = Counter()
        self._facts = {facts.imdb: facts for facts in read_facts(DATA / "facts.jsonl.gz")}
        self._more_facts = {facts.imdb: facts.known() for facts in read_facts(DATA / "facts-more.jsonl.gz")}

    def answer(self, path, fields, agent):
        started, service = time.time(), API if path == API else SPARQL
        if "@" not in agent:
            return self._refuse("no contact", 403)
        if started < self._paused_until[path]:
            return self._refuse("during a pause")
        if sum(request.at > started - 60 for request in self.requests[-201:]) > 200:
            return self._refuse("over 200 a minute")
        if path == THROTTLED and len(self.asked(THROTTLED)) > 1:
            self._paused_until[path] = started + 1000
            return Answer(429, b"Aggressively rate-limiting to 1 req / min", {"Retry-After": 1000})
        if not self._busy[service].acquire(blocking=False):
            return self._refuse("two at once")
        body, seconds = self.reply(service, fields), self.options.wikidata
        if service == API:
            seconds = self.options.wikipedia + self.options.each_lead * len(fields["titles"].split("|"))
        time.sleep(max(started + seconds - time.time(), 0))
        self.reply_seconds[service].append(time.time() - started)
        if service == API and self.reply_seconds[API][-1] > 1:
            self._paused_until[path] = time.time() + 5
        self._busy[service].release()
        return Answer(body=body)

    def reply(self, path, fields):
        if path == SPARQL:
            # The SPARQL engine would take too long over every film, so it gets only those that the query names.
            self.graph, self._things = Store(), {}
            for imdb in set(map(int, re.findall(r'"tt(\d+)"', fields["query"]))):
                self.add(self.described(imdb))
                self.add_titles(imdb, "tr", f"Başlık {imdb}")
        return super().reply(path, fields)

    def described(self, imdb):
        """Every film has an entry and an article, which makes more work than the real sites would."""
        facts = replace(self._facts.get(imdb) or made_up(imdb), **self._more_facts.get(imdb, {}))
        return replace(
            facts, title=facts.title or "Untitled", wikipedia=f"Film_{imdb}", synopsis=facts.synopsis or "A film."
        )

    def _refuse(self, why, status=429):
        self.violations[why] += 1
        return Answer(status, b"", {"Retry-After": 60})


def matinee(*words):
    return subprocess.run([*COMMAND, *map(str, words)], cwd=ROOT, check=True, capture_output=True).stdout


def import_diary(folder):
    diaries = pd.read_csv(DATA / "diaries.csv.gz").dropna(subset=["imdb", "stars"]).drop_duplicates(["person", "imdb"])
    diary = diaries[diaries.person == diaries.person.mode()[0]].sample(DIARY, random_state=0)
    diary[["imdb", "title", "year", "stars"]].to_csv(folder / "diary.csv", index=False)
    matinee("import", folder / "diary.csv")
    return {int(imdb[2:]) for imdb in diary.imdb}


def picks():
    return {int(pick["imdb"][2:]) for pick in json.loads(matinee("recommend", "-n", PICKS, "--json")) if pick["imdb"]}


def read_estimates(terminal, estimates):
    """Note when each "about 17 min left" appears on the command's terminal, and what it says in seconds."""
    with suppress(OSError):
        while shown := os.read(terminal, 4096).decode(errors="replace"):
            for number, unit in re.findall(r"about ([\d.]+) (s|min|h) left", shown):
                estimates.append((time.monotonic(), float(number) * {"s": 1, "min": 60, "h": 3600}[unit]))


def report_estimates(estimates, started, ended):
    print(f"Everything: {ended - started:.0f} s")
    for share in (0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9):
        at, left = next(each for each in estimates if each[0] >= started + share * (ended - started))
        print(f"  after {at - started:.0f} s it showed {left:.0f} s left, and {ended - at:.0f} s were left")


def time_fetch(store, goals, to_the_end):
    """Run the command until each goal's films have the field that it names."""
    words = ["data", "get", "facts", "--own-films", "--contact", "me@example.test", "--languages", "tr"]
    started, estimates, (terminal, its_stderr) = time.monotonic(), [], pty.openpty()
    threading.Thread(target=read_estimates, args=(terminal, estimates), daemon=True).start()
    with subprocess.Popen([*COMMAND, *words], cwd=ROOT, stderr=its_stderr) as fetch:
        while goals and fetch.poll() is None:
            time.sleep(1)
            for name, (films, field) in list(goals.items()):
                films -= {facts.imdb for facts in store.some(films) if getattr(facts, field)}
                if not films:
                    print(f"{name}: {time.monotonic() - started:.0f} s", flush=True)
                    del goals[name]
        if not to_the_end:
            fetch.send_signal(signal.SIGINT)
    if to_the_end:
        report_estimates(estimates, started, time.monotonic())
    for name, (films, _) in goals.items():
        print(f"{name}: not reached, with {len(films)} films missing")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--wikidata", type=float, default=2, help="seconds for a query")
    parser.add_argument("--wikipedia", type=float, default=0.6, help="seconds for a reply")
    parser.add_argument("--each-lead", type=float, default=0, help="further seconds for each lead in a reply")
    parser.add_argument("--throttled", action="store_true", help="put a throttled address before Wikidata's")
    parser.add_argument("--to-the-end", action="store_true", help="wait for every synopsis, and check the estimates")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serving_wikimedia(kind=LimitedWikimedia) as site:
        home = Home(Path(shutil.copytree(options.home, Path(scratch) / "home")))
        site.options = options
        wikidata = [site.address + path for path in ((THROTTLED, SPARQL) if options.throttled else (SPARQL,))]
        os.environ.update(MATINEE_HOME=str(home.folder), MATINEE_WIKIDATA_URL=" ".join(wikidata), no_proxy="127.0.0.1")
        os.environ.update(MATINEE_WIKIPEDIA_URL=site.address + API, MATINEE_IMAGES_URL=site.address)
        remove_facts(ActiveLibrary(home))
        diary = import_diary(Path(scratch))
        famous, own = set(well_known(ActiveLibrary(home).open(), WELL_KNOWN_FILMS)), diary | picks()
        goals = {
            "Wikidata's facts for the diary and its picks": (set(own), "title"),
            f"Synopses for {len(diary):,} films of the diary and its {PICKS} picks": (own, "synopsis"),
            f"Wikidata's facts for {len(famous):,} films": (famous, "title"),
        }
        time_fetch(FactStore(home.facts), goals, options.to_the_end)
    for path, name in ((SPARQL, "Wikidata"), (API, "Wikipedia")):
        replies = site.reply_seconds[path]
        gaps = [late.at - early.at for early, late in pairwise(site.asked(path))]
        print(
            f"{name}: {len(replies)} replies of {sum(replies) / len(replies):.2f} s, {sum(gaps) / len(gaps):.2f} s apart"
        )
    print(f"Requests that broke a limit: {dict(site.violations) or 'none'}")


if __name__ == "__main__":
    main()
