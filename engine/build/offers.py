"""The data sets that can be downloaded, with their sizes and licences."""

from typing import NamedTuple

from engine.errors import MatineeError

_MOVIELENS_TERMS = "GroupLens licence: for research purposes, non-commercial, with credit"
_NOT_TO_BE_SHARED = f"{_MOVIELENS_TERMS}, and not to be redistributed"
_IMDB_TERMS = "IMDb's terms: personal, non-commercial use"


class Offer(NamedTuple):
    """A data set that `data get` can download."""

    name: str
    contents: str
    megabytes: int  # to download, roughly
    terms: str
    md5: str | None = None

    def __str__(self) -> str:
        return f"{self.name}: {self.contents}. About {self.megabytes:,} MB. {self.terms}."


ALL, IMDB, FACTS = "all", "imdb", "facts"
# How many films `data get facts` looks up, besides the person's own.
WELL_KNOWN_FILMS = 25_000
# The approximate size of IMDb's basics and ratings files, which are enough to find this year's films.
IMDB_TITLES_MEGABYTES = 220
OFFERS = {
    offer.name: offer
    for offer in (
        Offer("ml-32m", "87,585 films, 32 million ratings", 240, _MOVIELENS_TERMS, "d472be332d4daa821edc399621853b57"),
        Offer("ml-latest-small", "9,742 films, 100,000 ratings", 1, _MOVIELENS_TERMS),
        Offer("ml-1m", "3,900 films, 1 million ratings", 6, _NOT_TO_BE_SHARED),
        Offer("ml-100k", "1,682 films, 100,000 ratings", 5, _NOT_TO_BE_SHARED),
        Offer(IMDB, "films up to today, directors, running times", 600, _IMDB_TERMS),
    )
}


def offers_named(name: str) -> list[Offer]:
    name = name.strip().lower()
    if name == ALL:
        return [OFFERS["ml-32m"], OFFERS[IMDB]]
    if name not in OFFERS:
        raise MatineeError(f"There is no data called “{name}”. Choose {', '.join((ALL, *OFFERS, FACTS))}.")
    return [OFFERS[name]]
