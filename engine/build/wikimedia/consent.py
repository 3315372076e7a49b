"""Each profile's consent to requests to Wikimedia, and the contact address that is sent with them."""

import re
from enum import StrEnum

from engine.errors import MatineeError
from engine.home import Home
from engine.text import one_line

WHAT_FACTS_ARE = (
    "Cast, crew, countries, languages, synopses and posters come from Wikidata and Wikipedia, with no account. "
    "The most useful come first and are used at once. The fetch shows the time left, and can be stopped and resumed."
)
WHAT_WIKIMEDIA_LEARNS = (
    "Looking up your own films, your picks and the film under the cursor tells Wikimedia which films those are, "
    "along with your IP address. Your stars, dates and notes are never sent. You can take only the well-known films "
    "instead: that list does not depend on your diary, and comes without posters."
)
WHY_A_CONTACT = (
    "Wikimedia asks programs for a contact: an e-mail address, a site or a wiki user page. Without one, it refuses "
    "them or is 20 times slower. The contact is sent with every request, so Wikimedia can tell that they are yours."
)
CONTACT_NEEDED = "Wikimedia refuses to send facts until you give a contact."
_CONTACT = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+|https?://\S+\.\S+|(?:[\w:.-]+; ?)?User:\S.*")
_LONGEST_CONTACT = 200
_CONSENT = "wikimedia-consent"


class Consent(StrEnum):
    """What a profile allows Matinee to look up."""

    UNASKED = "unasked"
    NO = "no"
    WELL_KNOWN = "well-known"  # no request depends on the person's films, or on what they look at
    OWN_FILMS = "own-films"  # those too, with their picks, and the film under the cursor and its poster

    @property
    def allows_fetching(self) -> bool:
        return self in (Consent.WELL_KNOWN, Consent.OWN_FILMS)

    @property
    def meaning(self) -> str:
        if self is Consent.OWN_FILMS:
            return "Wikimedia is asked about well-known films, your own, your picks, and those that you look at."
        if self is Consent.WELL_KNOWN:
            return "Wikimedia is asked about well-known films only, and learns nothing about yours."
        return "Nothing is sent to Wikimedia."


def consent_of(home: Home, profile: str) -> Consent:
    """Consent is per profile, because one person cannot agree to reveal another's films."""
    answer = home.personal(_CONSENT).get(profile)
    return Consent(answer) if answer in tuple(Consent) else Consent.UNASKED


def set_consent(home: Home, profile: str, consent: Consent) -> None:
    """Change a profile's consent. It applies from the next request, even in a fetch that is running."""
    home.remember_personal(_CONSENT, {profile: consent})


def withdraw_all(home: Home) -> None:
    home.remember_personal(_CONSENT, dict.fromkeys(home.personal(_CONSENT), Consent.NO))


def contact_of(home: Home) -> str:
    contact = home.setting("wikimedia-contact")
    return contact if isinstance(contact, str) and _is_contact(contact) else ""


def is_contact_answered(home: Home) -> bool:
    """Whether a contact was given, or left empty on purpose."""
    return home.setting("wikimedia-contact") is not None


def set_contact(home: Home, contact: str) -> None:
    """Save the contact address. An empty string removes it."""
    contact = contact.strip()
    if contact and not _is_contact(contact):
        raise MatineeError(
            f"“{one_line(contact[:80])}” cannot be a contact. Give an e-mail address, a site that starts with "
            "https:// or a wiki's User:Name, in unaccented letters and without brackets."
        )
    home.remember("wikimedia-contact", contact)


def _is_contact(text: str) -> bool:
    fits_a_header = text.isascii() and text.isprintable() and not set(text) & set("()\\")
    return fits_a_header and len(text) <= _LONGEST_CONTACT and bool(_CONTACT.fullmatch(text))
