"""Every kind of query term, each declared once. `TermKind` in model.py explains the fields.

To add a term, declare it here and describe it in docs/reference/queries.md. A term about the diary also needs a line in
engine/state/diary_terms.py, because this layer cannot see a diary. One that is worked out from a library, such as
`age:`, needs a line in engine/recommend/asking/term_lookup.py.
"""

from engine.catalogue.genres import SHOWN_GENRES, genre_bits
from engine.catalogue.stems import singular
from engine.catalogue.titles import title_key
from engine.library.facts import JOBS
from engine.query import phrases, source_phrases
from engine.query.model import FilmSet, NameMatching, NameSource, QueryError, Term, TermKind
from engine.query.ranges import (
    parse_age,
    parse_date_range,
    parse_minutes_range,
    parse_stars_range,
    parse_year_range,
    within,
)
lazy from engine.catalogue.traits import Array

NO_DIRECTORS = "This library has no directors. Ctrl+G, or `matinee data get imdb`, adds them."
NO_RUNTIMES = "This library has no running times. Ctrl+G, or `matinee data get imdb`, adds them."


def from_diary(films: FilmSet, term: Term) -> Array:
    return films.match_diary_term(term)


def from_names(films: FilmSet, term: Term) -> Array:
    return films.match_text_term(term)


def main_genres(term: Term) -> int:
    """The bits of the main genres that a `genre:` names or, while it is being typed, could still name."""
    names = term.value.lower().split(" or ")
    bits = genre_bits([*names, *map(singular, names)])
    if not bits and term.is_partial:
        return genre_bits(name for name in SHOWN_GENRES if title_key(name).startswith(title_key(term.value)))
    return bits


def _of_genre(films: FilmSet, term: Term) -> Array:
    bits = main_genres(term)
    return (films.traits.genres & bits).astype(bool) if bits else films.match_text_term(term)


def _of_length(films: FilmSet, term: Term) -> Array:
    if not films.has_runtimes():
        raise QueryError(NO_RUNTIMES, term.span)
    return within(films.runtimes(), term.bounds)


def _has(field: str, wording: str, alias: str, nouns: str, participles: str, needs: str) -> TermKind:
    """A term that asks whether a field of a viewing is filled in."""
    return TermKind(
        f"has:{field}",
        from_diary,
        aliases=(f"has:{alias}",),
        label=f"with {wording}",
        negated_label=f"no {field}",
        phrases=phrases.having(nouns, participles, needs),
        implies_seen=True,
        per_viewing=True,
    )


def _in_facts(facts_list: str, matching: NameMatching = NameMatching.PERSON) -> NameSource:
    """The names in one of the lists of `Facts`."""
    return NameSource(
        lambda library: (library.labels[facts_list],),
        lambda film, facts: getattr(facts, facts_list),
        matching,
        needs_facts=True,
    )


def _credit(name: str, facts_list: str, label: str, cues: str, jobs: tuple[str, ...] = ()) -> TermKind:
    return TermKind(name, from_names, label=label, names=_in_facts(facts_list), cues=tuple(cues.split(", ")), jobs=jobs)


# Phrases are tried in the order of these declarations, so "march 2022" is a date before 2022 can be a year.
WATCHED = TermKind(
    "watched",
    from_diary,
    label="watched {}",
    parse=parse_date_range,
    phrases=phrases.DATES,
    implies_seen=True,
    per_viewing=True,
)
MINUTES = TermKind("minutes", _of_length, parse=parse_minutes_range, min_while_typing=30, phrases=phrases.LENGTHS)
ON_WATCHLIST = TermKind(
    "is:watchlist",
    from_diary,
    phrases=(phrases.plain(r"(?:(?:on|in|from|off) )?(?:my|the) watch ?list", "list", is_about_diary=False),),
    implies_seen=False,
)
ON = TermKind("on", lambda films, term: films.on_sources(term), label="on {}", phrases=source_phrases.PHRASES)
SEEN = TermKind("is:seen", from_diary, implies_seen=True)
LIKED = TermKind(
    "is:liked",
    from_diary,
    phrases=(phrases.plain(r"(?:not|never) liked|no likes?", "like", negated=True),),
    implies_seen=True,
)
REWATCH = TermKind(
    "is:rewatch",
    from_diary,
    phrases=(phrases.plain(r"(?:no|not|without) (?:an? )?rewatch(?:e[sd])?", "rewatch", negated=True),),
    implies_seen=True,
    per_viewing=True,
)
FAVOURITE = TermKind(
    "is:favourite", from_diary, aliases=("is:favorite",), phrases=(phrases.TO_REWATCH,), implies_seen=True
)
UNRATED = TermKind("is:unrated", from_diary, implies_seen=False, matches_unrecorded=True)
HAS_NOTE = _has("note", "a note", "notes", "notes?|reviews?|comments?", "reviewed|noted", "note|review|comment")
HAS_RATING = _has("rating", "a rating", "stars", "(?:star )?ratings?|stars|scores?", "rated|starred", "rat|star|score")
HAS_DATE = _has("date", "a date", "dates", "(?:watch(?:ed)? )?dates?", "dated", "date")
HAS_TAG = _has("tag", "a tag", "tags", "tags?", "tagged", "tag")
TAG = TermKind(
    "tag",
    from_diary,
    label="#{}",
    phrases=(phrases.plain(r"tagged (?:as |with )?#?(?P<value>[\w-]+)", "tag", is_about_diary=False),),
    implies_seen=True,
    per_viewing=True,
)
STARS = TermKind("stars", from_diary, parse=parse_stars_range, implies_seen=True, per_viewing=True)
LIST = TermKind("list", from_diary, label="in the list {}", implies_seen=False)
YEAR = TermKind(
    "year", lambda films, term: within(films.traits.year, term.bounds), parse=parse_year_range, phrases=phrases.YEARS
)
GENRE = TermKind(
    "genre",
    _of_genre,
    negated_label="no {}",
    phrases=(phrases.NO_GENRES,),
    names=NameSource(
        lambda library: (library.genres, library.themes),
        lambda film, facts: (*facts.genres, *facts.subjects),
        NameMatching.TOPIC,
    ),
)
THEME = TermKind(
    "theme",
    from_names,
    label="about {}",
    names=NameSource(
        lambda library: (library.themes, library.subjects, library.genres),
        lambda film, facts: (*facts.genres, *facts.subjects),
        NameMatching.TOPIC,
    ),
)
LANGUAGE = TermKind(
    "language",
    from_names,
    label="in {}",
    # Only a film's first two languages count, and not one that is heard in a single scene.
    names=NameSource(
        lambda library: (library.languages,),
        lambda film, facts: facts.languages[:2],
        needs_facts=True,
        min_weight=0.5,
    ),
)
COUNTRY = TermKind("country", from_names, label="from {}", names=_in_facts("countries", NameMatching.COUNTRY))
BY = TermKind(
    "by",
    from_names,
    label="by {}",
    names=NameSource(
        lambda library: (library.directors,),
        lambda film, facts: film.get("directors") or facts.directors,
        NameMatching.PERSON,
        if_missing=NO_DIRECTORS,
    ),
    cues=("written and directed by …", "directed", "director", "helmed"),
    jobs=("director", "maker"),
)
WITH = _credit("with", "cast", "with {}", cues="starring …, featuring …, … as an actor")
WRITER = _credit(
    "writer",
    "writers",
    "written by {}",
    cues="written, wrote, writer, screenwriter, screenplay, script, scripted, penned, pen, adapted, adaptation, novel, "
    "based on …, story by …, book by …, books by …, books of …, plays of …, "
    "… dialogue, … story, … stories, … book, … books",
    jobs=("writer", "screenwriter"),
)
CAMERA = _credit(
    "camera",
    "cinematographers",
    "shot by {}",
    cues="cinematography, cinematographer, camerawork, camera, photography, photographed, lensed, dp, "
    "shot by …, filmed by …, lit by …, … shot",
    jobs=("cinematographer",),
)
MUSIC = _credit(
    "music", "composers", "music by {}", "music, score, scored, soundtrack, composed, composer", ("composer",)
)
STUDIO = TermKind("studio", from_names, label="studio {}", names=_in_facts("studios", NameMatching.WORDS))
WON = TermKind("won", from_names, label="won {}", names=_in_facts("awards", NameMatching.AWARD))
MOVEMENT = TermKind("movement", from_names, names=_in_facts("movements", NameMatching.WORDS), decided_by="directors")
AGE = TermKind("age", from_names, label="suitable for age {}", parse=parse_age, decided_by="certificates")
MOOD = TermKind("mood", from_names)
FAME = TermKind("fame", from_names, label="{} fame")
ACCLAIMED = TermKind("is:acclaimed", from_names)
SUBTITLED = TermKind(
    "is:subtitled", from_names, label="not in English", negated_label="not subtitled", decided_by="languages"
)
BY_A_WOMAN = TermKind("is:woman-directed", from_names, label="directed by a woman", decided_by="women_directors")
LIKE = TermKind("like", from_names, label="like {}")
TITLE = TermKind("title", from_names, label="“{}”")

# The terms that can be typed: every one declared above.
KINDS = tuple(each for each in list(globals().values()) if isinstance(each, TermKind))

# These two come only from plain words: the name of anybody in the credits, and a word after a minus.
PERSON = TermKind(
    "person",
    from_names,
    names=NameSource(
        lambda library: [library.labels[name] for name in JOBS],
        lambda film, facts: (*(film.get("directors") or ()), *(each for name in JOBS for each in getattr(facts, name))),
        NameMatching.WHOLE_NAME,
    ),
)
WORD = TermKind("word", from_names, negated_label="no {}")
