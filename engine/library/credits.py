"""The credits that each source's licence requires us to show with its data."""

MOVIELENS_CREDIT = (
    "Ratings from MovieLens (GroupLens; Harper and Konstan, 2015), licensed for non-commercial research purposes."
)
# IMDb requires this exact wording.
IMDB_CREDIT = "Information courtesy of IMDb (https://www.imdb.com). Used with permission."
WIKIDATA_CREDIT = "Facts from Wikidata (CC0)."
WIKIPEDIA_LICENCE = "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"
WIKIPEDIA_CREDIT = f"Synopses from Wikipedia's contributors ({WIKIPEDIA_LICENCE})."
POSTER_CREDIT = "Posters belong to their owners, and may not be passed on."


def article_credit(address: str) -> str:
    """The credit to show with a synopsis, given `Facts.article_address`. Empty if the film has no article."""
    return address and f"From Wikipedia, {address} ({WIKIPEDIA_LICENCE})."
