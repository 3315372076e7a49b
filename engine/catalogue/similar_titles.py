"""Finds catalogue films whose titles are similar to a recorded title. matching.py compares their years."""

import re
from enum import IntEnum

lazy from rapidfuzz import fuzz, process

from engine.catalogue.catalogue import HEARD_OF, Catalogue
from engine.catalogue.film import Film
from engine.catalogue.index import NAME_LENGTH, NameKind
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.titles import (
    is_instalment,
    joined_titles,
    main_words,
    read_movielens_title,
    respelled,
    series_key,
    title_parts,
    without_article,
    without_maker,
    words,
)

# To resemble another, a title needs this many letters, and this percentage of them in common.
_SHORTEST_RESEMBLING, _RESEMBLES = 5, 76
_SHORTEST_MISSPELLED_WORD = 7
# Subtitles that one service adds to a title and another leaves out.
_EMPTY_SUBTITLE = re.compile(r"(the )?(movie|film|motion picture)|(part|chapter|vol|volume) (1|i|one)")
_NUMBER = re.compile(r"\d+")


class TitleSimilarity(IntEnum):
    """How a recorded title relates to a film's title, from closest to loosest."""

    TITLE = 0
    OTHER_TITLE = 1
    RESPELLED = 2  # The School of Rock, for School of Rock
    SUBTITLE = 3  # The Wrong Trousers, for Wallace & Gromit: The Wrong Trousers
    SHORTENED = 4  # Glass Onion, for Glass Onion: A Knives Out Mystery
    MISSPELLED = 5  # Yojinbo, for Yojimbo
    EXTENDED = 6  # Zathura: A Space Adventure, for Zathura
    RESEMBLES = 7  # Sweet Bean, for Sweet Red Bean Paste


_OF_KIND = {
    NameKind.TITLE: TitleSimilarity.TITLE,
    NameKind.OTHER_TITLE: TitleSimilarity.OTHER_TITLE,
    NameKind.RESPELLED: TitleSimilarity.RESPELLED,
    NameKind.TAIL: TitleSimilarity.SUBTITLE,
    NameKind.HEAD: TitleSimilarity.SHORTENED,
}


def named_alike(catalogue: Catalogue, film: Film) -> dict[int, TitleSimilarity]:
    """The films of any year that match one of this film's titles, or a part of its title."""
    title, _, other_titles = read_movielens_title(film.title)
    named = catalogue.index.films_named(*{film.title, title, *other_titles, *film.other_titles})
    found = {row: _OF_KIND[kind] for row, kind in named.items()}
    translated = [(row, TitleSimilarity.OTHER_TITLE) for row in catalogue.translated_as(film.title)]
    for row, similarity in (*translated, *_named_by_parts(catalogue, film.title)):
        found[row] = min(found.get(row, similarity), similarity)
    return found


def _named_by_parts(catalogue: Catalogue, title: str) -> list[tuple[int, TitleSimilarity]]:
    """Match on the parts of a title. A shared subtitle is strong evidence, and a shared series name is weak."""
    index = catalogue.index
    found = [(row, TitleSimilarity.RESPELLED) for each in joined_titles(title) for row in index.films_called(each)]
    if (short_title := without_maker(title)) != title:
        found += [(row, TitleSimilarity.SUBTITLE) for row in index.films_called(short_title)]
    parts = title_parts(title)
    if len(parts) < 2:
        return found
    subtitle = parts[-1]
    subtitle_words = words(subtitle)
    if _EMPTY_SUBTITLE.fullmatch(" ".join(subtitle_words)):
        return found + [(row, TitleSimilarity.RESPELLED) for row in index.films_called(" ".join(parts[:-1]))]
    for count in range(1, len(parts)):
        found += [(row, TitleSimilarity.EXTENDED) for row in index.films_called(" ".join(parts[:count]))]
    if is_instalment(subtitle):
        return found
    for row, kind in index.films_named(subtitle).items():
        if len(without_article(subtitle_words)) > 1 and kind != NameKind.HEAD:
            found.append((row, TitleSimilarity.SUBTITLE))
        elif kind == NameKind.TAIL and series_key(catalogue.film(row).title) == series_key(title):
            found.append((row, TitleSimilarity.SUBTITLE))  # only one of the two titles has the sequel's number
        elif kind <= NameKind.RESPELLED:
            found.append((row, TitleSimilarity.RESEMBLES))
    return found


def spelled_alike(catalogue: Catalogue, title: str, year: int) -> dict[int, TitleSimilarity]:
    """The films of about that year whose title is this one spelled a little differently, or with more words."""
    title_words = words(title)
    key = "".join(respelled(without_article(title_words)))[:NAME_LENGTH]
    if len(key) < _SHORTEST_RESEMBLING:
        return {}
    names, wanted = catalogue.names_around(year), main_words(title_words)
    found: dict[int, TitleSimilarity] = {}
    for at in names.containing(key):
        row = names.rows[at]
        if catalogue.fame[row] < HEARD_OF:
            continue
        titles = _main_words(catalogue, row)
        # A director's or character's name may be added before a title, but nothing may follow it.
        ends_with_title = len(wanted) > 1 and any(each[-len(wanted) :] == wanted for each in titles)
        if ends_with_title and catalogue.fame[row] >= WELL_KNOWN:
            found[row] = TitleSimilarity.SHORTENED
        elif any(set(wanted) <= set(each) for each in titles):
            found.setdefault(row, TitleSimilarity.RESEMBLES)
    for other, share, at in process.extract(key, names.keys, scorer=fuzz.ratio, score_cutoff=_RESEMBLES):
        row = names.rows[at]
        titles = _main_words(catalogue, row)
        same_numbers = any(_numbers(each) == _numbers(wanted) for each in titles)
        if wanted in titles:
            similarity = TitleSimilarity.RESPELLED
        elif same_numbers and share >= _share_needed(catalogue.fame.item(row)) and _may_be_typo(key, other, wanted):
            similarity = TitleSimilarity.MISSPELLED
        else:
            similarity = TitleSimilarity.RESEMBLES
        found[row] = min(found.get(row, similarity), similarity)
    return found


def _main_words(catalogue: Catalogue, row: int) -> list[list[str]]:
    film = catalogue.film(row)
    return [main_words(words(title)) for title in (film.title, *film.other_titles)]


def _numbers(title_words: list[str]) -> list[str]:
    return _NUMBER.findall(" ".join(title_words))


def _share_needed(fame: float) -> int:
    """The percentage of letters a misspelling must keep. Famous films get more leeway, being likelier to be meant."""
    if fame >= WELL_KNOWN:
        return 85
    return 88 if fame >= HEARD_OF else 92


def _may_be_typo(key: str, other: str, title_words: list[str]) -> bool:
    shorter, longer = sorted((key, other), key=len)
    # A title that extends another is usually a sequel or a companion film, not a typo.
    runs_on = longer.startswith(shorter) or longer.endswith(shorter)
    if len(title_words) == 1:
        return len(shorter) >= _SHORTEST_MISSPELLED_WORD and not runs_on
    return not runs_on or len(longer) - len(shorter) <= 2
