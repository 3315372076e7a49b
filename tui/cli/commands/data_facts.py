"""The parts of `matinee data` that are about facts."""

import sys
from pathlib import Path

import click

from engine.build.wikimedia import consent as consents
from engine.build.wikimedia.consent import Consent
from engine.build.wikimedia.languages import languages_of, set_languages
from engine.errors import MatineeError
from engine.home import Home, expand_home
from engine.library.credits import WIKIDATA_CREDIT, WIKIPEDIA_CREDIT
from engine.profiles.manage.profile_manager import ProfileManager
from engine.text import counted
from tui.cli.options import json_option, profile_option
from tui.cli.output import progress_line, progress_updates, say, say_json
lazy from engine.build.events import ContactNeeded, FactsArrived, SourceFailed, SourcePaused
lazy from engine.build.fetching.copies import WHY_A_CHECKSUM, checksum_of, is_address
lazy from engine.build.fetching.manage_facts import use_facts, write_facts
lazy from engine.build.installed.active_library import ActiveLibrary
lazy from engine.build.installed.manage import InstalledLibrary
lazy from engine.build.wikimedia.bulk_fetch import fetch_facts
lazy from engine.library.fact_store import FactStore

contact_option = click.option(
    "--contact",
    metavar="ADDRESS",
    help="Your email address, website or wiki user page. Wikimedia refuses or slows downloads without one. "
    "Matinee remembers it.",
)
languages_option = click.option(
    "--languages",
    metavar="CODES",
    help='For facts: also fetch titles in these languages, such as tr,pt. Matinee remembers them until you give "".',
)


def profile_name(home: Home, profile: str | None) -> str:
    profile_manager = ProfileManager(home)
    profile = profile or click.get_current_context().find_root().params["profile"]
    return profile_manager.current() if profile is None else profile_manager.find(profile)


def _films_known(home: Home) -> int:
    return len(FactStore(home.facts))


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _ask_consent(home: Home, profile: str, own_films: bool | None) -> Consent:
    """Running the command is consent for well-known films. The user's own films need an option or an answer."""
    if own_films is None:
        if (earlier := consents.consent_of(home, profile)).allows_fetching:
            return earlier
        say(consents.WHAT_WIKIMEDIA_LEARNS, err=True)
        own_films = can_ask() and click.confirm("Look up your own films too?", default=False, err=True)
    answer = Consent.OWN_FILMS if own_films else Consent.WELL_KNOWN
    consents.set_consent(home, profile, answer)
    return answer


def get(
    active: ActiveLibrary,
    profile: str | None,
    *,
    own_films: bool | None,
    contact: str | None,
    languages: str | None,
    most: int,
    as_json: bool,
) -> None:
    home = active.home
    profile = profile_name(home, profile)
    if contact is not None:
        consents.set_contact(home, contact)
    if languages is not None:
        set_languages(home, languages)
    say(consents.WHAT_FACTS_ARE, err=True)
    answer = _ask_consent(home, profile, own_films)
    say(answer.meaning + (" --own-films adds them." if answer is Consent.WELL_KNOWN else ""), err=True)
    if not consents.contact_of(home):
        say(f"{consents.WHY_A_CONTACT} --contact gives yours.", err=True)
    fetch(active, profile, most, as_json)


def fetch(active: ActiveLibrary, profile: str, most: int, as_json: bool) -> None:
    """Fetch what the profile has agreed to. If Wikimedia needs a contact, a terminal is asked for one."""
    home, arrived = active.home, set[int]()
    while True:
        failures, needs_contact = [], False
        with progress_updates() as report:
            for event in fetch_facts(active, profile, report, most):
                match event:
                    case FactsArrived():
                        arrived.update(event.films)
                    case SourcePaused():
                        say(f"{event} Ctrl+C stops it, and keeps what has arrived.", err=True)
                    case ContactNeeded():
                        needs_contact = True
                    case SourceFailed():
                        failures.append(event.message)
        if not (needs_contact and can_ask()):
            break
        _ask_contact(home)
    if arrived or not failures:
        _say_added(home, len(arrived), as_json)
    if failures:
        raise MatineeError("\n".join(failures))
    if not consents.consent_of(home, profile).allows_fetching:
        say("The download stopped because consent was withdrawn.", err=True)


def _ask_contact(home: Home) -> None:
    say(consents.CONTACT_NEEDED, err=True)
    while not consents.contact_of(home):
        try:
            consents.set_contact(home, click.prompt("Your e-mail address, site or User:Name", err=True))
        except MatineeError as error:
            say(str(error), err=True)


def use(active: ActiveLibrary, source: str, sha256: str | None, as_json: bool) -> None:
    if sha256 is None and is_address(source) and can_ask():
        say(WHY_A_CHECKSUM, err=True)
        sha256 = click.prompt("Its SHA-256", err=True)
    with progress_line() as progress:
        added = use_facts(active, source, sha256, progress)
    _say_added(active.home, added, as_json)


def _say_added(home: Home, added: int, as_json: bool) -> None:
    known = _films_known(home)
    if as_json:
        say_json({"name": "facts", "added": added, "films": known})
    elif not added:
        say(f"There was nothing new. Matinee has facts about {counted(known, 'film')}.")
    else:
        say(f"Added facts about {counted(added, 'film')}. Matinee now has them for {known:,}.")
        say(WIKIDATA_CREDIT, WIKIPEDIA_CREDIT)


def say_listing(home: Home, libraries: list[InstalledLibrary]) -> None:
    store = FactStore(home.facts)
    if known := len(store):
        shares = [f"{library.facts:,} of them in {library.name}" for library in libraries if library.films]
        say(", ".join([f"\nFacts: {counted(known, 'film')}", *shares, f"{store.size / 1e6:,.1f} MB"]))
        say(WIKIDATA_CREDIT, WIKIPEDIA_CREDIT)
    else:
        say("\nFacts: none")
    answers = {name: consents.consent_of(home, name) for name in ProfileManager(home).names()}
    allowed = [f"{name}: {answer.meaning}" for name, answer in answers.items() if answer.allows_fetching]
    say(*allowed or [Consent.NO.meaning])


@click.command()
@click.argument("answer", required=False, type=click.Choice(["no", "well-known", "own-films"], case_sensitive=False))
@contact_option
@profile_option
@json_option
def consent(answer: str | None, contact: str | None, profile: str | None, as_json: bool) -> None:
    """Show or change what Matinee may ask Wikimedia.

    well-known looks up only well-known films. own-films also looks up the films in your diary, which reveals them to
    Wikimedia. no looks up nothing.
    """
    home = Home()
    profile = profile_name(home, profile)
    if contact is not None:
        consents.set_contact(home, contact)
    if answer:
        consents.set_consent(home, profile, Consent(answer))
    now, contact = consents.consent_of(home, profile), consents.contact_of(home)
    if as_json:
        say_json({"profile": profile, "consent": now, "contact": contact or None, "languages": languages_of(home)})
    else:
        say(f"{profile}: {now.meaning}", f"Contact: {contact or 'none'}")
        say(f"Languages of other titles: {', '.join(languages_of(home)) or 'none'}", "", consents.WHAT_WIKIMEDIA_LEARNS)


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@click.option("--own-films", is_flag=True, help="Include films that were looked up only because they are in a diary.")
@json_option
def save(path: Path, force: bool, own_films: bool, as_json: bool) -> None:
    """Save the facts to a file, such as facts.jsonl.gz.

    Load it on another machine with `matinee data use`.
    """
    films = write_facts(Home(), expand_home(path), overwrite=force, with_private=own_films)
    sha256 = checksum_of(expand_home(path), "sha256").digits
    if as_json:
        say_json({"path": str(path), "films": films, "sha256": sha256})
    else:
        say(f"Wrote facts about {counted(films, 'film')} to {path}, without posters.")
        if own_films:
            say("It includes your own films, so anybody who reads it can tell which they are.")
        else:
            say("Films that were looked up only for you are left out. --own-films includes them.")
        say("If you put it online, others can load it with:", f"  matinee data use ADDRESS --sha256 {sha256}")
        say(WIKIDATA_CREDIT, WIKIPEDIA_CREDIT)
