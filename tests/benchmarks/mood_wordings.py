"""How often a figure of speech is read as the right mood, and how often a subject is mistaken for a mood.

MATINEE_HOME=HOME python -m tests.benchmarks.mood_wordings tests/benchmarks/mood_wordings.txt
"""

import sys
from collections import Counter
from pathlib import Path

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.query.parsing import parse_query
from engine.recommend.asking.searcher import Searcher


def read_cases(path):
    """Each request, with the moods that count as right. A request for a subject has none."""
    for line in Path(path).read_text("utf-8").splitlines():
        if line.startswith("["):
            right = set(line.strip("[]").split()) - {"none"}
        elif line and not line.startswith("#"):
            yield line, right


def outcome(intent, right):
    moods = {term.value for term in intent.moods}
    if not right:
        return "subject: misread" if moods or intent.not_understood else "subject: right"
    if moods:
        return "mood: right" if moods <= right else "mood: wrong"
    return "mood: not understood" if intent.not_understood else "mood: taken literally"


def main(path):
    searcher, counts = Searcher(ActiveLibrary(Home()).open(), None), Counter()
    for text, right in read_cases(path):
        intent = searcher.intent(parse_query(text))
        counts[found := outcome(intent, right)] += 1
        if not found.endswith("right"):
            print(f"{found:22} {text}  {[term.value for term in intent.moods] or ''}")
    print(dict(sorted(counts.items())))


if __name__ == "__main__":
    main(sys.argv[1])
