"""Sentences that the app and the commands share."""

from engine.state.values import LibraryInfo
lazy from engine.profiles.linking.pending_matches import ClearMatch


def describe_match(match: ClearMatch) -> str:
    return f"{match.record.intended_film.label} → {match.film.label}"


def clear_matches_caveat(library: LibraryInfo) -> str:
    return f"This library's ratings end in {library.last_year}, so check for later remakes. Press c to correct a match."


def download_hint(library: LibraryInfo, lead: str = "") -> str:
    """A line that offers the full catalogue, unless it is already installed."""
    return "" if library.is_full else f"{lead} Ctrl+G gets today's films.".strip()
