"""`matinee data`: downloading, switching and removing libraries."""

from dataclasses import asdict

import click

from engine.build.offers import ALL, FACTS, OFFERS, WELL_KNOWN_FILMS, offers_named
from engine.errors import MatineeError
from engine.home import Home, expand_home
from tui.cli.commands import data_facts
from tui.cli.options import json_option, profile_option
from tui.cli.output import progress_line, say, say_json
lazy from engine.build.events import LibraryInUse, SourceFailed
lazy from engine.build.fetching import prompts
lazy from engine.build.fetching.check import all_work, check_sources
lazy from engine.build.fetching.copies import is_address
lazy from engine.build.fetching.fetch import fetch
lazy from engine.build.fetching.manage_facts import remove_facts
lazy from engine.build.installed import manage
lazy from engine.build.installed.active_library import ActiveLibrary
lazy from engine.build.installed.manage import InstalledLibrary, listing
lazy from engine.build.installed.summary import summarise_library
lazy from engine.library.facts_file import is_facts_file


def _active_library() -> ActiveLibrary:
    return ActiveLibrary(Home())


def _say_in_use(event: LibraryInUse, as_json: bool) -> None:
    if as_json:
        say_json({"name": event.name, "films": event.films, "ratings": event.ratings})
    else:
        say(str(event), *map(str, event.diaries), *event.credits)


def _say_notice(active: ActiveLibrary) -> None:
    active.ready()
    if active.notice:
        say(active.notice, err=True)


def _listed_line(listed: InstalledLibrary) -> str:
    mark = "*" if listed.in_use else " "
    name = f"{listed.name} with IMDb of {listed.imdb_date}" if listed.imdb else listed.name
    state = listed.trouble or f"{listed.films:,} films, {listed.ratings:,} ratings"
    return f"{mark} {name}: {state}, {listed.bytes / 1e6:,.1f} MB"


@click.group()
def data() -> None:
    """Download and manage the film data.

    That is the catalogue, the community's ratings, and facts about films.
    """


@data.command("list")
@json_option
def list_data(as_json: bool) -> None:
    """List what is installed, and what can be downloaded."""
    active = _active_library()
    _say_notice(active)
    listed = listing(active)
    if as_json:
        say_json([asdict(each) for each in listed])
        return
    say("Installed (* is in use):")
    say(*map(_listed_line, listed) if listed else ["* starter: bundled, and compiled on first use"])
    if offer := prompts.pending_offer(active.home):
        say(f"{offer.line} `matinee data get {offer.name}` does that.")
    data_facts.say_listing(active.home, listed)
    if downloaded := active.store.downloaded():
        say(f"\nDownloaded, and kept until `matinee data remove NAME`: {', '.join(downloaded)}")
    say("\nTo download one of these, run `matinee setup` or `matinee data get NAME` (`all` means ml-32m and imdb):")
    say(*(f"  {offer}" for offer in OFFERS.values()))
    say(f"  {FACTS}: cast, countries, synopses and more. Wikidata: CC0; Wikipedia: CC BY-SA.")


@data.command()
@click.argument(
    "name", shell_complete=lambda ctx, param, typed: [each for each in (ALL, *OFFERS, FACTS) if each.startswith(typed)]
)
@click.option(
    "--own-films/--well-known",
    default=None,
    help="For facts: also look up the films in your diary, which reveals them to Wikimedia, or only well-known "
    "films. Matinee remembers your choice.",
)
@data_facts.contact_option
@data_facts.languages_option
@click.option(
    "--films",
    type=click.IntRange(0),
    help=f"For facts: how many well-known films to look up.  [default: {WELL_KNOWN_FILMS}]",
)
@click.option(
    "--from",
    "copy",
    metavar="FILE_OR_ADDRESS",
    help="For ml-32m or all: a copy of ml-32m.zip to use instead of GroupLens's. Its checksum must be the same.",
)
@profile_option
@json_option
def get(
    name: str,
    own_films: bool | None,
    contact: str | None,
    languages: str | None,
    films: int | None,
    copy: str | None,
    profile: str | None,
    as_json: bool,
) -> None:
    """Download data and start using it.

    NAME is all, ml-32m, imdb, a smaller MovieLens edition, or facts.
    """
    if name.strip().lower() == FACTS:
        if copy:
            raise click.UsageError("`matinee data use` takes a facts file or its address.")
        most = WELL_KNOWN_FILMS if films is None else films
        data_facts.get(
            _active_library(),
            profile,
            own_films=own_films,
            contact=contact,
            languages=languages,
            most=most,
            as_json=as_json,
        )
    elif (own_films, contact, languages, films) != (None, None, None, None):
        raise click.UsageError(
            "--own-films, --well-known, --contact, --languages and --films only work with `matinee data get facts`."
        )
    else:
        get_library(name, as_json, copy or "")


def get_library(name: str, as_json: bool, copy: str = "") -> None:
    say(*map(str, offers_named(name)), err=as_json)
    active = _active_library()
    with progress_line() as progress:
        events = list(fetch(active, name, progress, copy))
    if installed := [event for event in events if isinstance(event, LibraryInUse)]:
        _say_in_use(installed[-1], as_json)
        _say_notice(active)
    if failures := [str(event) for event in events if isinstance(event, SourceFailed)]:
        raise MatineeError("\n".join(failures))


@data.command()
@click.argument("wanted", metavar="NAME_OR_PATH", type=click.Path())
@click.option("--encoding", metavar="NAME", help="The encoding of a survey sheet that is not UTF-8, such as cp1252.")
@click.option(
    "--sha256", metavar="CHECKSUM", help="A facts file's checksum, which `data save` prints. An address needs one."
)
@json_option
def use(wanted: str, encoding: str | None, sha256: str | None, as_json: bool) -> None:
    """Switch to another library, or add data from a file.

    Give an installed library's name, a MovieLens folder or zip, or a survey sheet to switch to it. Give IMDb's files,
    a facts file or a facts file's address to add them.
    """
    active = _active_library()
    if is_address(wanted) and wanted.lower().endswith(".zip"):
        raise click.UsageError("For a mirror of MovieLens, use `matinee data get ml-32m --from ADDRESS`.")
    if is_address(wanted) or is_facts_file(expand_home(wanted)):
        if encoding:
            raise click.UsageError("A facts file is always UTF-8, so it takes no --encoding.")
        data_facts.use(active, wanted, sha256, as_json)
        return
    if sha256 is not None:
        raise click.UsageError("--sha256 only works with a facts file or its address.")
    with progress_line() as progress:
        library = manage.use(active, wanted, progress, encoding=encoding)
    _say_in_use(summarise_library(active.home, library), as_json)
    _say_notice(active)


@data.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete a library or other downloaded data.

    NAME is a library that is not in use (its download is deleted too), imdb for IMDb's films, or facts for the facts
    and posters.
    """
    active = _active_library()
    if name == FACTS and not manage.is_here(active, name):
        remove_facts(active)
        say("Removed the facts and posters. Matinee will not contact Wikimedia until you agree again.")
    else:
        manage.remove(active, name)
        say(f"Removed {name}.")


@data.command()
@json_option
def check(as_json: bool) -> None:
    """Check that each download source can be reached.

    This makes one small request to each, and tells them nothing about your films.
    """
    found = []
    for checked in check_sources(Home()):
        found.append(checked)
        if not as_json:
            say(str(checked))
    if as_json:
        say_json([asdict(each) for each in found])
    if not all_work(found):
        click.get_current_context().exit(1)


data.add_command(data_facts.consent)


data.add_command(data_facts.save)
