"""A film, as the pane shows it."""

import asyncio
from collections.abc import Sequence
from functools import partial

from engine.catalogue.film import Film
from engine.library.plot_summary import from_the_plot_on
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.session.session import Session
from engine.stars import drawn
from engine.state.values import Card, FilmInfo
from engine.text import counted, one_line
from tui.model.styled_text import (
    BLANK,
    BULLET,
    Line,
    dim,
    dotted,
    key,
    plain,
    secondary,
    shortened,
    strong,
    text_of,
    yours,
)
from tui.model.view import Detail
from tui.render.charts import sparkline
from tui.render.fitting import cut, fitted
from tui.render.where import where_lines
from tui.runtime.threads import in_the_background
lazy from tui.render.notes import styled_note

# The pane beside a list shows at most this much. The film's own page shows everything.
_NOTE_LENGTH, _VIEWINGS, _CAST, _WRITERS, _THEMES = 1500, 12, 4, 2, 6
_IN_THE_PANE = ("cinematographers", "composers", "studios", "movements", "awards")
_ON_THE_PAGE = (*_IN_THE_PANE, "series", "genres", "other_titles")
_SYNOPSIS_LENGTH = 400
# Slow work and network requests wait until the cursor has rested this long.
PAUSE_SECONDS = 0.15


def film_detail(
    session: Session,
    info: FilmInfo,
    *,
    reasons: Sequence[Line] = (),
    first: Viewing | None = None,
    in_full: bool = False,
) -> Detail:
    """`reasons` say why the film is listed. `first` is a viewing to show before the film's other viewings."""
    film, record = info.card.film, info.card.record
    # An unseen film's reasons come first, so that they are in view in the smallest window.
    above, below = ((), reasons) if info.card.is_seen else (reasons, ())
    body = [*above, BLANK, *_scores(info)]
    if record:
        body += record_marks(record, info.lists)
    if record and record.viewings:
        body += _viewings(record, first, in_full=in_full)
    body += [*below, *fact_lines(info, in_full=in_full)]
    if in_full:
        body += [BLANK, *([dim(credit)] for credit in session.library.credits)]
    detail = Detail(subject=(film.key, first and first.id), title="Film", summary=info_summary(info), body=body)
    return with_poster(detail, session, info)


def with_poster(detail: Detail, session: Session, info: FilmInfo) -> Detail:
    """Add the poster if it is stored. If the poster or any facts are missing, look them up in the background."""

    async def look_up() -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        await in_the_background(partial(session.look_up, info.card.film))

    return detail._replace(poster=info.poster, later=look_up if info.can_be_looked_up else None)


def bulleted(title: str, texts: Sequence[str]) -> list[Line]:
    return [BLANK, [strong(title)], *([BULLET, plain(text)] for text in texts)] if texts else []


def pick_lines(title: str, cards: Sequence[Card], width: int) -> list[Line]:
    """A short list of picks for a pane, with one film on each line."""
    lines = [fitted([secondary(f"{card.pick.stars:.1f} "), plain(card.film.label)], width) for card in cards]
    return [BLANK, [strong(title)], *lines]


def info_summary(info: FilmInfo) -> list[Line]:
    facts = info.facts
    lines = film_summary(info.card.film, info.card.directors)
    if origin := dotted(", ".join(facts.countries[:2]), ", ".join(facts.languages[:2]), facts.certificate):
        lines.append([dim(origin)])
    return [*lines, *where_lines(info.sources)]


def film_summary(film: Film, directors: Sequence[str] = ()) -> list[Line]:
    also = f"Also: {film.other_titles[0]}" if film.other_titles else ""
    made = dotted(", ".join(directors or film.directors), f"{film.runtime} min" if film.runtime else "")
    about = (also, made, ", ".join(film.genres), "Your own film" if film.row is None else "")
    return [[strong(film.label)], *([dim(text)] for text in about if text)]


def fact_lines(info: FilmInfo, *, in_full: bool = False) -> list[Line]:
    facts = info.facts
    lines: list[Line] = []
    if facts.cast:
        lines.append([dim("With "), plain(", ".join(facts.cast[: None if in_full else _CAST]))])
    if facts.writers and (in_full or set(facts.writers) != set(info.card.directors)):
        lines.append([dim("Written by "), plain(", ".join(facts.writers[: None if in_full else _WRITERS]))])
    for heading, names in facts.headed(*(_ON_THE_PAGE if in_full else _IN_THE_PANE)).items():
        shown = names if in_full else names[:1]
        more = f" and {len(names) - 1} more" if shown != names else ""
        lines.append([dim(f"{heading}: "), plain(", ".join(shown)), dim(more)])
    if info.themes:
        lines.insert(0, [dim("Themes: "), secondary(dotted(*info.themes[: None if in_full else _THEMES]))])
    if lines:
        lines.insert(0, BLANK)
    if synopsis := facts.synopsis if in_full else cut(from_the_plot_on(facts.synopsis), _SYNOPSIS_LENGTH):
        lines[:0] = [BLANK, [plain(synopsis)]]
    if info.credits:
        lines += [BLANK, *([dim(credit)] for credit in info.credits)]
    if info.could_have_facts:
        lines += [BLANK, [dim("Ctrl+G gets synopses, casts and posters.")]]
    return lines


def record_marks(record: Record, lists: Sequence[str] = ()) -> list[Line]:
    states = {
        "✓ Seen": record.watched and not record.stars,
        "♥ Liked": record.liked,
        "⚑ Watchlist": record.wanted,
        "✗ Not for me": record.hidden,
    }
    lines: list[Line] = []
    if any(states.values()):
        lines.append([yours("  ".join(words for words, is_set in states.items() if is_set))])
    if record.wanted_note:
        lines.append([plain(record.wanted_note)])
    return [*lines, *([plain(f"On “{name}”")] for name in lists)]


def _scores(info: FilmInfo) -> list[Line]:
    card, community = info.card, info.community
    lines: list[Line] = []
    if card.record and card.record.stars:
        lines.append([dim("You     "), yours(drawn(card.record.stars))])
    else:
        likely = f", {card.pick.likely}" if card.pick.likely else ""
        lines.append([dim("For you "), key(f"{card.pick.stars:.1f}"), plain(likely)])
    if community:
        mean, spread = plain(f"{community.mean:.1f} "), secondary(sparkline(community.spread))
        lines.append([dim("Others  "), mean, spread, dim(f" {community.ratings:,}")])
    if card.film.imdb_score:
        votes = counted(card.film.imdb_votes or 0, "vote")
        lines.append([dim("IMDb    "), plain(f"{card.film.imdb_score:.1f}"), dim(f" {votes}")])
    return lines


def _viewings(record: Record, first: Viewing | None, *, in_full: bool) -> list[Line]:
    def sort_key(viewing: Viewing) -> tuple[bool, str]:
        return first is not None and viewing.id == first.id, viewing.date or ""

    lines: list[Line] = []
    for viewing in sorted(record.viewings, key=sort_key, reverse=True)[: None if in_full else _VIEWINGS]:
        rewatch = dim(" rewatch" if viewing.rewatch else "")
        lines += [BLANK, [strong(viewing.date or "No date"), yours(f" {drawn(viewing.stars or 0)}"), rewatch]]
        if labels := [*viewing.short_texts, *(f"#{tag}" for tag in viewing.tags)]:
            lines.append([secondary(one_line(" ".join(labels)))])
        note = styled_note(viewing)
        if len(text_of(note)) > _NOTE_LENGTH and not in_full:
            lines.append([*shortened(note, _NOTE_LENGTH), dim("… Enter shows it all.")])
        elif note:
            lines.append(note)
    return lines
