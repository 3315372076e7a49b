"""A year in review as Markdown. It has no tables, which many forums cannot show."""

from engine.markup.emphasis import TextSpan, split_emphasis
from engine.markup.markdown_escape import escaped
from engine.stars import drawn
from engine.stats.year_review.contents import (
    ABOVE_OTHERS,
    BELOW_OTHERS,
    MADE_WITH,
    MONTHS,
    Entry,
    Pick,
    Ranking,
    Review,
    day_and_month,
)
from engine.text import counted, one_line, printable

_LONGEST_BAR = 24


def markdown(review: Review) -> str:
    figures = " · ".join(f"**{figure.number}** {figure.unit}" for figure in review.figures)
    blocks = [f"# {_text(review.title)}", figures]
    if review.favourites:
        lines = (f"{rank}. {_film(each)} {drawn(each.stars)}" for rank, each in enumerate(review.favourites, 1))
        blocks += ["## Highest rated", "\n".join(lines)]
    moments = (f"- {each.title}: **{_text(each.what)}**, {each.when}" for each in review.moments)
    blocks += ["## Month by month", _months(review.by_month), "\n".join(moments)]
    for ranking in review.rankings:
        blocks += _ranking(ranking)
    for title, picks in ((ABOVE_OTHERS, review.above_others), (BELOW_OTHERS, review.below_others)):
        if picks:
            lines = (f"- {_film(each)} {drawn(each.stars)}, where others give {each.others:.1f}" for each in picks)
            blocks += [f"## {title}", "\n".join(lines)]
    if noted := [entry for entry in review.entries if entry.note]:
        blocks += ["## Notes", *map(_note, noted)]
    return "\n\n".join([*blocks, "---", " ".join([MADE_WITH, *review.credits])]) + "\n"


def _months(counts: list[int]) -> str:
    scale = min(1, _LONGEST_BAR / max(counts))
    bars = ("█" * max(round(count * scale), count > 0) for count in counts)
    lines = (f"{name[:3]} {count:>4} {bar}".rstrip() for name, count, bar in zip(MONTHS, counts, bars, strict=True))
    return "\n".join(["```", *lines, "```"])


def _ranking(ranking: Ranking) -> list[str]:
    lines = []
    for rank, each in enumerate(ranking.counts, 1):
        mean = f"{each.mean:.1f} stars over " if ranking.least_rated else ""
        lines.append(f"{rank}. {_text(each.name)}, {mean}{counted(each.films, 'film')}")
    return [f"## {ranking.title}", "\n".join(lines), *([f"*{ranking.caveat}*"] if ranking.caveat else [])]


def _note(entry: Entry) -> str:
    heading = f"{_film(entry)} {drawn(entry.stars or 0)}".rstrip() + f", {day_and_month(entry.date)}"
    quoted = (f"> {_emphasised(line)}  " if line.strip() else ">" for line in printable(entry.note).split("\n"))
    return "\n".join([heading, "", *quoted]).rstrip()


def _emphasised(line: str) -> str:
    """The writer's own emphasis stays, and anything else that looks like Markdown is text."""
    pieces = []
    for stretch in split_emphasis(TextSpan(one_line(line).strip())):
        marks, words = "*" * (stretch.italic + 2 * stretch.bold), stretch.text.strip()
        pieces.append(stretch.text.replace(words, f"{marks}{escaped(words)}{marks}", 1) if words else stretch.text)
    return "".join(pieces)


def _film(film: Pick | Entry) -> str:
    return f"**{_text(film.title)}**" + (f" ({film.year})" if film.year else "")


def _text(text: str) -> str:
    return escaped(one_line(text))
