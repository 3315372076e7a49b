"""Turns MovieLens's tags into themes: tags that several people use to say what a film is about."""

import io
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.build.datasets.dataset import Themes
from engine.catalogue.stems import label_key
from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.tables import column_key, sniff_separator

_COLUMNS = ("userid", "movieid", "tag")
_HEAD = 4000
_MOST_WORDS, _MOST_LETTERS, _MOST_PER_FILM = 4, 40, 80
# A tag that few people use is personal, not a theme. The number of users needed grows with the community.
_COMMUNITY_PER_TAGGER, _MOST_TAGGERS_NEEDED = 500, 3
# Even a popular tag may describe somebody's copy, viewing or opinion instead of the film.
_NOT_ABOUT_THE_FILM = re.compile(
    r"""\b(?:
      \w*dvd\w*|vhs|blu\ ?ray|bd\ ?(?:r|video)|divx|betamax|laserdisc|clv|dvr|tivo|netflix\w*|hulu|itunes|\d+mm
      |own|owned|bought|buy|borrow\w*|bibliothek|clearplay|collection|criterion|queue|\w*list\d*|imdb|afi|registry|ratings?
      |seen|see|saw\ (?:it|in|at)|(?:re|un)?watch(?:ed|able)?|reviewed|download\w*|movielens|\w*creditsstinger
      |i|im|ive|me|my|mine|favou?rites?|recommend\w*|(?:over|under)\ ?rated|oscars?|nominee|nominated
      |boring|dull|stupid|awful|terrible|horrible|crap\w*|lame|meh|sucks?|predictable|pointless|waste|too
      |awesome|amazing|excellent|brilliant|superb|masterpiece|interesting|disappoint\w*
      |cant|cannot|wont|(?:could|would|did|do|does|is|was|have)nt|thats|this|remember|finish(?:ed)?\ it
      |(?:is|was|are|were)\ (?:an?\ |the\ |so\ )?(?:god|goddess|genius|legend|best|better|worse|great|good|bad|hot|cute)
      |hot\ (?:actress|actor|girl|chick|guy)(?:e?s)?
    )\b
    |^(?:best|worst|great|very|not|for|to|must|well)\b(?!\ (?:friends?|depression|britain))
    |^(?:good|bad|poor|weak|nice)\b(?!\ (?:vs|versus|and)\b)
    |^(?:original|want|movies?|films?|story|plot|acting|cast|ending|pg|pg\ 13|nc\ 17|\w|[\d\ ]+)$
    |^(?!\d+(?:s|d|th|st|nd|rd)\b)\d|[a-z]{2}\d""",
    re.VERBOSE,
)
_CAPITALISED = re.compile(r"[A-Z]\S*[a-z]\S*(?: [A-Z]\S*){1,2}")


def read_themes(text: str, name: str, film_ids: Array) -> Themes:
    """`text` is a tags.csv, and `film_ids` are the sorted MovieLens ids of the library's rows."""
    if not text.strip():
        return Themes.none()
    table = _table(text, name)
    rows = pd.Index(film_ids).get_indexer(pd.to_numeric(table["movieid"], errors="coerce"))
    spelling_of, found = pd.factorize(table["tag"])
    spellings = [" ".join(each.split()) for each in found]
    label_of, _ = pd.factorize(np.array([label_key(each) if _may_be_theme(each) else None for each in spellings]))
    uses = pd.DataFrame({"tagger": pd.factorize(table["userid"])[0], "row": rows, "spelling": spelling_of})
    uses["label"] = label_of[spelling_of]
    least_taggers = min(1 + uses["tagger"].nunique() // _COMMUNITY_PER_TAGGER, _MOST_TAGGERS_NEEDED)
    uses = uses[(uses["row"] >= 0) & (uses["label"] >= 0)].drop_duplicates(["tagger", "row", "label"])
    # Each person has one vote on how a label is spelled, however many films they gave it to.
    votes = uses.drop_duplicates(["tagger", "label"])
    agreed = votes["label"].value_counts()
    uses = uses[uses["label"].isin(agreed.index[agreed >= least_taggers])]
    pairs = uses.groupby(["row", "label"]).size().rename("taggers").reset_index()
    pairs = pairs.sort_values(["row", "taggers"], ascending=[True, False]).groupby("row").head(_MOST_PER_FILM)
    ids, labels = pd.factorize(pairs["label"])
    usual = votes.groupby(["label", "spelling"]).size().sort_values(ascending=False, kind="stable").reset_index()
    chosen = usual.drop_duplicates("label").set_index("label")["spelling"][labels]
    names = [spellings[number] for number in chosen]
    return Themes(
        names=np.array([each.lower() for each in names], str),
        is_person=_look_like_people(names),
        rows=pairs["row"].to_numpy(np.int32),
        ids=ids.astype(np.int32),
        taggers=pairs["taggers"].to_numpy(np.int32),
    )


def _table(text: str, name: str) -> pd.DataFrame:
    lines = text[:_HEAD].splitlines()
    header = next((at for at, line in enumerate(lines) if all(name in column_key(line) for name in _COLUMNS)), 0)
    try:
        table = pd.read_csv(
            io.BytesIO(text.encode()),
            skiprows=header,
            sep=sniff_separator(lines[header : header + 1]),
            usecols=lambda column: column_key(column) in _COLUMNS,
            dtype=object,
            na_filter=False,
            index_col=False,
        ).rename(columns=column_key)
    except ValueError as error:
        raise MatineeError(f"{name} cannot be read as a table ({error}). Fix it or remove it.") from error
    if sorted(table.columns) != sorted(_COLUMNS):
        raise MatineeError(f"{name} has no header with the columns userId, movieId and tag. Fix it or remove it.")
    return table


def _may_be_theme(tag: str) -> bool:
    if len(tag) > _MOST_LETTERS or not tag.isprintable() or not any(map(str.isalpha, tag)):
        return False
    plain = words(tag)
    # A colon marks somebody's own scheme, such as "r:language".
    return ":" not in tag and len(plain) <= _MOST_WORDS and not _NOT_ABOUT_THE_FILM.search(" ".join(plain))


def _look_like_people(names: Sequence[str]) -> Array:
    """A tag looks like a name if it is two or three capitalised words, and neither end is a common tag word."""
    ordinary = Counter(word for name in names if name.islower() or " " not in name for word in words(name))
    capitalised = [words(name) if _CAPITALISED.fullmatch(name) else [] for name in names]
    # People type some names in lower case, so in a large vocabulary a word must turn up often to be ordinary.
    often = 1 + len(names) // 4000
    return np.array([bool(each) and max(ordinary[each[0]], ordinary[each[-1]]) < often for each in capitalised], bool)
