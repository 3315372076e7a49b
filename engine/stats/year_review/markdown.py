"""A year in review as Markdown. It has no tables, which many forums cannot show."""

from engine.markup.emphasis import EmphasisSpan, split_emphasis
from engine.markup.markdown_escape import escaped
from engine.stars import drawn
from engine.stats.year_review.contents import (
    ABOVE_OTHERS,
    BELOW_OTHERS,
    MADE_WITH,
    MONTHS,
    ListedFilm,
    LoggedFilm,
    TopList,
    YearSummary,
    day_and_month,
)
from engine.text import counted, one_line, printable

_LONGEST_BAR = 24


def markdown(summary: YearSummary) -> str:
    figures = " · ".join(f"**{figure.number}** {figure.unit}" for figure in summary.figures)
    blocks = [f"# {_text(summary.title)}", figures]
    if summary.favourites:
        lines = (f"{rank}. {_film(each)} {drawn(each.stars)}" for rank, each in enumerate(summary.favourites, 1))
        blocks += ["## Highest rated", "\n".join(lines)]
    moments = (f"- {each.title}: **{_text(each.what)}**, {each.when}" for each in summary.moments)
    blocks += ["## Month by month", _months(summary.by_month), "\n".join(moments)]
    for ranking in summary.rankings:
        blocks += _top_list(ranking)
    for title, picks in ((ABOVE_OTHERS, summary.above_others), (BELOW_OTHERS, summary.below_others)):
        if picks:
            lines = (f"- {_film(each)} {drawn(each.stars)}, where others give {each.others:.1f}" for each in picks)
            blocks += [f"## {title}", "\n".join(lines)]
    if noted := [entry for entry in summary.entries if entry.note]:
        blocks += ["## Notes", *map(_note, noted)]
    return "\n\n".join([*blocks, "---", " ".join([MADE_WITH, *summary.credits])]) + "\n"


def _months(counts: list[int]) -> str:
    scale = min(1, _LONGEST_BAR / max(counts))
    bars = ("█" * max(round(count * scale), count > 0) for count in counts)
    lines = (f"{name[:3]} {count:>4} {bar}".rstrip() for name, count, bar in zip(MONTHS, counts, bars, strict=True))
    return "\n".join(["```", *lines, "```"])


def _top_list(ranking: TopList) -> list[str]:
    lines = []
    for rank, each in enumerate(ranking.counts, 1):
        mean = f"{each.mean:.1f} stars from " if ranking.least_rated else ""
        lines.append(f"{rank}. {_text(each.name)}, {mean}{counted(each.films, 'film')}")
    return [f"## {ranking.title}", "\n".join(lines), *([f"*{ranking.caveat}*"] if ranking.caveat else [])]


def _note(entry: LoggedFilm) -> str:
    heading = f"{_film(entry)} {drawn(entry.stars or 0)}".rstrip() + f", {day_and_month(entry.date)}"
    quoted = (f"> {_emphasised(line)}  " if line.strip() else ">" for line in printable(entry.note).split("\n"))
    return "\n".join([heading, "", *quoted]).rstrip()


def _emphasised(line: str) -> str:
    """Keep the writer's emphasis, and escape anything else that looks like Markdown."""
    pieces = []
    for stretch in split_emphasis(EmphasisSpan(one_line(line).strip())):
        marks, words = "*" * (stretch.italic + 2 * stretch.bold), stretch.text.strip()
        pieces.append(stretch.text.replace(words, f"{marks}{escaped(words)}{marks}", 1) if words else stretch.text)
    return "".join(pieces)


def _film(film: ListedFilm | LoggedFilm) -> str:
    return f"**{_text(film.title)}**" + (f" ({film.year})" if film.year else "")


def _text(text: str) -> str:
    return escaped(one_line(text))
