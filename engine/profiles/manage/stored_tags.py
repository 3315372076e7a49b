"""A profile's tags without its records or a library, which is quick enough for a shell's completion."""

from engine.profiles.store.profile import Profile


def stored_tags(profile: Profile) -> list[str]:
    with profile.reading():
        return [
            name for (name,) in profile.db.execute("SELECT DISTINCT value FROM viewings, json_each(tags) ORDER BY 1")
        ]
