"""`matinee search` and `matinee show`: finding a film, and reading about it."""

from collections.abc import Iterator
from typing import Any

import click

from engine.library.certificates import minimum_age
from engine.profiles.viewing import FIELDS
from engine.text import counted, one_line
from tui.cli.options import count_option, json_option, title_argument, with_session
from tui.cli.output import film_json, say, say_films, say_json, say_styled
from tui.model.styled_text import text_of
from tui.render.where import where_lines
lazy from engine.markup.reviews import editable_note
lazy from engine.session.session import Session
lazy from engine.state.values import FilmInfo
lazy from tui.render.notes import styled_note

_MAX_NAMES = 12
_CREW, _BACKGROUND = ("cinematographers", "composers"), ("studios", "movements", "awards")


@click.command()
@title_argument("text")
@count_option
@with_session()
@json_option
def search(session: Session, text: str, n: int, as_json: bool) -> None:
    """Find films by title or year, or by anybody in their cast or crew."""
    found = session.search(text, n)
    by_people = [film for each in found.people if each.is_named_in_full for film in session.filmmakers.films(each.name)]
    films = list(dict.fromkeys([*found.films, *by_people] if found.convincing else [*by_people, *found.films]))
    say_films(session, films[:n], as_json, "No film matches. `matinee data get all` fetches more films.")


@click.command()
@title_argument()
@with_session()
@json_option
def show(session: Session, title: str, as_json: bool) -> None:
    """Show a film's facts, and your ratings and viewings of it."""
    film = session.closest_film(title)
    details, because = session.recommendations.film_info(film), session.recommendations.because(film)
    if as_json:
        say_json(_details_json(session, details, because))
    else:
        say(*_film_lines(details), "", *_record_lines(details, because))
        for viewing in details.card.record.viewings if details.card.record else ():
            parts = [viewing.date or "undated", f"{viewing.stars:g}★" if viewing.stars else "", *viewing.short_texts]
            say(one_line("  ".join(filter(None, ["Watched", *parts, *(f"#{tag}" for tag in viewing.tags)]))))
            if viewing.note:
                say_styled(styled_note(viewing), indent="  ")
        say("", *_source_lines(session, details))


def _details_json(session: Session, details: FilmInfo, because: list[str]) -> dict[str, Any]:
    card, facts, record = details.card, details.facts, details.card.record
    viewings = [
        {name: getattr(viewing, name) for name in ("id", *FIELDS)} | {"note": editable_note(viewing)}
        for viewing in (record.viewings if record else ())
    ]
    return film_json(card.film, session.marks(card.film, record)) | {
        "directors": card.directors,
        "writers": facts.writers,
        "cast": facts.cast,
        "countries": facts.countries,
        "languages": facts.languages,
        "fine_genres": facts.genres,
        "series": facts.series,
        **{name: getattr(facts, name) for name in (*_CREW, *_BACKGROUND, "women_directors")},
        "other_titles": details.other_titles,
        "certificate": facts.certificate or None,
        "minimum_age": minimum_age(facts.certificate),
        "themes": details.themes,
        "synopsis": facts.synopsis,
        "wikipedia": facts.article_address or None,
        "poster": facts.poster or None,
        "where_to_watch": card.film.where_to_watch(session.availability.country),
        "stars": record.stars if record else None,
        "predicted": card.pick.stars,
        "because": because,
        "lists": details.lists,
        "viewings": viewings,
        "credits": details.credits,
    }


def _film_lines(details: FilmInfo) -> Iterator[str]:
    film, facts = details.card.film, details.facts
    length = f"{film.runtime} min" if film.runtime else ""
    yield one_line("  ".join(filter(None, (film.label, length, facts.certificate))))
    labelled = {
        "Also": details.other_titles,
        "Director": details.card.directors,
        **facts.headed("writers", "cast", *_CREW, "countries", "languages"),
        "Genre": tuple(dict.fromkeys((*film.genres, *facts.genres))),
        **facts.headed("series", *_BACKGROUND),
        "Themes": details.themes,
    }
    for label, names in labelled.items():
        if names:
            yield f"{label:<10}{one_line(', '.join(names[:_MAX_NAMES]))}"
    if facts.synopsis:
        yield "\n" + click.wrap_text("\n\n".join(map(one_line, facts.synopsis.splitlines())), preserve_paragraphs=True)
    elif film.imdb and not facts.imdb:
        yield "`matinee data get facts` adds synopses, cast, countries and languages."


def _record_lines(details: FilmInfo, because: list[str]) -> Iterator[str]:
    pick, record, community = details.card.pick, details.card.record, details.community
    if record and record.stars:
        yield f"You rated it {record.stars:g}★"
    else:
        yield ", ".join(filter(None, (f"Predicted for you: {pick.stars:.1f}★", pick.likely)))
        yield from (f"  {one_line(reason)}" for reason in because)
    if record:
        marks = {"Seen": record.seen, "Liked": record.liked, "On the watchlist": record.wanted, "Hidden": record.hidden}
        yield from (mark for mark, is_set in marks.items() if is_set)
    if details.lists:
        yield one_line(f"In your lists: {', '.join(details.lists)}")
    if community:
        yield f"The community gives it {community.mean:.1f}★, from {counted(community.ratings, 'rating')}"


def _source_lines(session: Session, details: FilmInfo) -> Iterator[str]:
    yield from map(text_of, where_lines(details.sources))
    yield f"Where to watch: {details.card.film.where_to_watch(session.availability.country)}"
    # If there is a synopsis, its credit already gives the address.
    if details.facts.article_address and not details.facts.synopsis:
        yield f"Wikipedia: {details.facts.article_address}"
    yield from details.credits
