"""The summary that is shown when a library comes into use."""

from collections.abc import Iterator
from contextlib import closing, suppress

from engine.build.events import LibraryInUse, ProfileCoverage
from engine.errors import MatineeError
from engine.home import Home
from engine.library.library import Library
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.manage.profile_manager import ProfileManager


def summarise_library(home: Home, library: Library) -> LibraryInUse:
    """Summarise the library. This links every profile to it, which saves the next launch from doing so."""
    return LibraryInUse(
        name=library.name,
        films=len(library),
        ratings=library.rating_count,
        diaries=tuple(_coverage(ProfileManager(home), library)),
        credits=library.credits,
        preview=library.preview,
    )


def _coverage(profile_manager: ProfileManager, library: Library) -> Iterator[ProfileCoverage]:
    for name in profile_manager.names():
        # A profile that cannot be opened reports its error when it is next used.
        with suppress(MatineeError), closing(profile_manager.open(name)) as profile:
            links = LinkedProfile(library, profile).links
            found, doubtful = len(links.row_of), len(links.pending)
            if profile.records:
                yield ProfileCoverage(name, found, own=len(profile.records) - found - doubtful, to_review=doubtful)
