"""The questions to ask when a table's rows, or a list's lines, could only be read by guessing."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from engine.errors import AmbiguousFileError
from engine.text import counted, one_line
from engine.transfer.roles import ANY_OTHER, BLANK, Meaning

_MOST_EXAMPLES, _LONGEST_EXAMPLE = 6, 60
_ANSWERS = {
    Meaning.WATCHED: "I have seen them",
    Meaning.WATCHLIST: "They are on my watchlist",
    Meaning.SKIP: "Leave them out",
}


def with_examples(question: str, examples: Sequence[str]) -> str:
    lines = [f"  {one_line(text[:_LONGEST_EXAMPLE])}" for text in examples[:_MOST_EXAMPLES]]
    if len(examples) > _MOST_EXAMPLES:
        lines.append(f"  and {len(examples) - _MOST_EXAMPLES:,} more")
    return "\n".join([question, *lines])


def unknown_titles(path: PurePosixPath, reason: str, titles: Sequence[str]) -> AmbiguousFileError:
    cause = with_examples(f"{path} has {counted(len(titles), 'title')} {reason}:", titles)
    return AmbiguousFileError(cause, "unknown", {"add": "They are films: add them", "skip": "Leave them out"})


def unknown_status(path: PurePosixPath, films: dict[str, list[str]]) -> AmbiguousFileError:
    """`films` has the films under each status that is unclear. The question is about the first status."""
    status, *others = sorted(films, key=lambda status: status == BLANK)
    others = [other for other in others if other != BLANK]
    which = "with no date or rating" if status == BLANK else f"under “{status[:_LONGEST_EXAMPLE]}”"
    cause = with_examples(f"{path} does not say whether you have seen the films {which}:", films[status])
    choices = {f"{status}={meaning}": answer for meaning, answer in _ANSWERS.items()}
    if others:
        cause += "\n" + with_examples("It is also unclear for the films under:", [", ".join(others)])
        choices[f"{ANY_OTHER}={Meaning.WATCHED}"] = "I have seen them, and all those others"
        choices[f"{ANY_OTHER}={Meaning.WATCHLIST}"] = "They are on my watchlist, and so are all those others"
    return AmbiguousFileError(cause, "status", choices)
