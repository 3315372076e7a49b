"""A film, as the pane shows it."""

import asyncio
from collections.abc import Sequence
from functools import partial

from engine.catalogue.film import Film
from engine.library.plot_summary import plot_summary
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.session.session import Session
from engine.stars import drawn
from engine.state.values import FilmInfo
from engine.text import counted
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, secondary, shortened, strong, text_of, yours
from tui.model.view import Detail
from tui.render.charts import sparkline
from tui.render.fitting import cut
from tui.runtime.threads import in_the_background

# Beside a list, the rest of a longer note or history waits for the film's own page.
_NOTE_LENGTH, _VIEWINGS, _CAST, _THEMES = 1500, 12, 4, 6
_GIST_LENGTH = 150
# What costs time or a request waits until the cursor has rested this long.
PAUSE_SECONDS = 0.15


def film_detail(
    session: Session,
    details: FilmInfo,
    *,
    judgement: Sequence[Line] = (),
    first: Viewing | None = None,
    whole: bool = False,
) -> Detail:
    """`judgement` says why it is here. `first` is the viewing to put before the film's others."""
    film, record = details.card.film, details.card.record
    body = [*_gist(details), BLANK, *_scores(details)]
    if record:
        body += standing(record, details.lists)
    if record and record.viewings:
        body += _viewings(record, first, whole=whole)
    body += [*judgement, *what_it_is(details, whole=whole)]
    if whole:
        body += [BLANK, *([dim(credit)] for credit in session.library.credits)]
    detail = Detail(subject=(film.key, first and first.id), title="Film", summary=summary(details), body=body)
    return with_poster(detail, session, details)


def with_poster(detail: Detail, session: Session, details: FilmInfo) -> Detail:
    """The poster that is at hand, or else a look for it, and for any facts that are missing."""

    async def look_up() -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        await in_the_background(partial(session.look_up, details.card.film))

    return detail._replace(poster=details.poster, later=look_up if details.can_be_looked_up else None)


def bulleted(title: str, texts: Sequence[str]) -> list[Line]:
    return [BLANK, [strong(title)], *([secondary("• "), plain(text)] for text in texts)] if texts else []


def summary(details: FilmInfo) -> list[Line]:
    facts = details.facts
    lines = recorded_facts(details.card.film, details.card.directors)
    if origin := dotted(", ".join(facts.countries[:2]), ", ".join(facts.languages[:2])):
        lines.append([dim(origin)])
    return lines


def recorded_facts(film: Film, directors: Sequence[str] = ()) -> list[Line]:
    also = f"Also: {film.other_titles[0]}" if film.other_titles else ""
    made = dotted(", ".join(directors or film.directors), f"{film.runtime} min" if film.runtime else "")
    about = (also, made, ", ".join(film.genres), "Your own film" if film.row is None else "")
    return [[strong(film.label)], *([dim(text)] for text in about if text)]


def what_it_is(details: FilmInfo, *, whole: bool = False) -> list[Line]:
    facts = details.facts
    labelled = {"With": facts.cast[: None if whole else _CAST]}
    if whole:
        labelled |= {"Written by": facts.writers, "Part of": facts.series, "Kind": facts.genres}
    lines: list[Line] = [[dim(f"{label} "), plain(", ".join(names))] for label, names in labelled.items() if names]
    if details.themes:
        lines.insert(0, [secondary(dotted(*details.themes[: None if whole else _THEMES]))])
    if lines:
        lines.insert(0, BLANK)
    if facts.synopsis and (details.card.is_seen or facts.synopsis != cut(plot_summary(facts.synopsis), _GIST_LENGTH)):
        lines += [BLANK, [plain(facts.synopsis)]]
    if details.credits:
        lines += [BLANK, *([dim(credit)] for credit in details.credits)]
    if details.could_have_facts:
        lines += [BLANK, [dim("Ctrl+G gets synopses, casts and posters.")]]
    return lines


def standing(record: Record, lists: Sequence[str] = ()) -> list[Line]:
    states = {
        "✓ Seen": record.watched and not record.stars,
        "♥ Liked": record.liked,
        "⚑ Watchlist": record.wanted,
        "✗ Not for me": record.hidden,
    }
    lines: list[Line] = []
    if any(states.values()):
        lines.append([yours("  ".join(words for words, holds in states.items() if holds))])
    if record.wanted_note:
        lines.append([plain(record.wanted_note)])
    return [*lines, *([plain(f"On “{name}”")] for name in lists)]


def _gist(details: FilmInfo) -> list[Line]:
    """What it is about comes first for a film that the person has yet to see, since the synopsis may be out of view."""
    text = "" if details.card.is_seen else plot_summary(details.facts.synopsis)
    return [BLANK, [plain(cut(text, _GIST_LENGTH))]] if text else []


def _scores(details: FilmInfo) -> list[Line]:
    card, community = details.card, details.community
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


def _viewings(record: Record, first: Viewing | None, *, whole: bool) -> list[Line]:
    from tui.render.notes import styled_note

    def place(viewing: Viewing) -> tuple[bool, str]:
        return first is not None and viewing.id == first.id, viewing.date or ""

    lines: list[Line] = []
    for viewing in sorted(record.viewings, key=place, reverse=True)[: None if whole else _VIEWINGS]:
        again = dim(" rewatch" if viewing.rewatch else "")
        lines += [BLANK, [strong(viewing.date or "No date"), yours(f" {drawn(viewing.stars or 0)}"), again]]
        if viewing.tags:
            lines.append([secondary(" ".join(f"#{tag}" for tag in viewing.tags))])
        note = styled_note(viewing)
        if len(text_of(note)) > _NOTE_LENGTH and not whole:
            lines.append([*shortened(note, _NOTE_LENGTH), dim("… Enter shows it all.")])
        elif note:
            lines.append(note)
    return lines
