"""`matinee setup`: the guided set-up of films, facts and posters."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial

import click

from engine.build.fetching import prompts
from engine.build.fetching.setup import FACTS_ANSWERS, FACTS_QUESTION, Question, Setup, State
from engine.build.installed.active_library import ActiveLibrary
from engine.build.offers import ALL, WELL_KNOWN_FILMS
from engine.build.wikimedia import consent, languages
from engine.build.wikimedia.consent import Consent
from engine.errors import MatineeError
from engine.home import Home
from tui.cli.commands import data, data_facts
from tui.cli.options import json_option, profile_option
from tui.cli.output import say, say_json

_ANSWERS = click.Choice([answer.value for answer in FACTS_ANSWERS], case_sensitive=False)


@click.command()
@click.option("--films/--no-films", default=None, help="Download today's films from GroupLens and IMDb, or do not.")
@click.option(
    "--facts",
    type=_ANSWERS,
    help="Which films to look up at Wikimedia. own-films reveals the films in your diary to it, and adds posters.",
)
@data_facts.contact_option
@data_facts.languages_option
@click.option("--status", is_flag=True, help="Only show what is ready and what is still coming.")
@profile_option
@json_option
def setup(
    films: bool | None,
    facts: str | None,
    contact: str | None,
    languages: str | None,
    status: bool,
    profile: str | None,
    as_json: bool,
) -> None:
    """Get today's films, facts and posters.

    It asks its questions first, and then downloads. Stop it with Ctrl+C, and run it again to resume. A script gives the
    answers as options, and nothing that it leaves unanswered is downloaded.
    """
    home = Home()
    command = _SetupCommand(home, data_facts.profile_name(home, profile), as_json)
    if status:
        if (films, facts, contact, languages) != (None, None, None, None):
            raise click.UsageError("--status changes nothing, so it takes no answers.")
        command.say_parts()
        return
    command.take_answers(films, facts, contact, languages)
    if data_facts.can_ask():
        command.ask_questions(after=None if films is None else Question.FILMS)
    try:
        command.download()
    finally:
        command.say_parts()


class _SetupCommand:
    def __init__(self, home: Home, profile: str, as_json: bool) -> None:
        self._home, self._profile, self._as_json = home, profile, as_json
        self._setup = Setup(home, profile)

    def take_answers(self, films: bool | None, facts: str | None, contact: str | None, codes: str | None) -> None:
        # These two can be refused, and then nothing should have been agreed to.
        if contact is not None:
            consent.set_contact(self._home, contact)
        if codes is not None:
            languages.set_languages(self._home, codes)
        if facts:
            consent.set_consent(self._home, self._profile, Consent(facts))
        if films is not None:
            self._answer_films(films)

    def ask_questions(self, after: Question | None) -> None:
        while after := self._setup.next_question(after):
            match after:
                case Question.FILMS:
                    offer = prompts.first_offer()
                    _explain(*offer.details)
                    self._answer_films(click.confirm(offer.line, default=True, err=True))
                case Question.FACTS:
                    _explain(consent.WHAT_FACTS_ARE, consent.WHAT_WIKIMEDIA_LEARNS)
                    say(*(f"  {answer:<12}{text}" for answer, text in FACTS_ANSWERS.items()), "", err=True)
                    answer = click.prompt(FACTS_QUESTION, Consent.WELL_KNOWN.value, type=_ANSWERS, err=True)
                    consent.set_consent(self._home, self._profile, Consent(answer))
                case Question.CONTACT:
                    _explain(consent.WHY_A_CONTACT)
                    self._ask_until_saved("Your e-mail address, site or User:Name", consent.set_contact)
                case Question.LANGUAGES:
                    _explain(languages.WHY_LANGUAGES)
                    self._ask_until_saved("Your languages, or Enter for English only", languages.set_languages)

    def download(self) -> None:
        """One source failing does not stop the other."""
        home, steps, failures = self._home, [], []
        if name := prompts.unfinished(home):
            steps.append(partial(data.get_library, name, as_json=False))
        if self._setup.consent.allows_fetching:
            steps.append(partial(data_facts.fetch, ActiveLibrary(home), self._profile, WELL_KNOWN_FILMS, as_json=False))
        for step in steps:
            try:
                with redirect_stdout(sys.stderr):
                    say("")
                    step()
            except MatineeError as error:
                failures.append(str(error))
                if step is not steps[-1]:
                    # The next step can take many minutes, and may be stopped before the error is raised.
                    say(f"{error} Going on to the facts meanwhile.", err=True)
        if failures:
            raise MatineeError("\n".join(failures))

    def say_parts(self) -> None:
        parts = self._setup.parts()
        if self._as_json:
            say_json([asdict(part) for part in parts])
            return
        say("", *map(str, parts))
        if any(part.state is State.COMING for part in parts):
            say("\nRun `matinee setup` to get the rest, or press Ctrl+G in the app.")
        elif self._setup.next_question() and not data_facts.can_ask():
            say("\nRun `matinee setup` in a terminal to be asked, or answer with --films and --facts.")
        elif any(part.state is State.OFF for part in parts):
            say("\nTo change an answer, run `matinee setup --films` or `matinee setup --facts ANSWER`.")

    def _answer_films(self, wanted: bool) -> None:
        if not wanted:
            prompts.note_declined(self._home)
        elif self._setup.films_state is State.OFF:
            prompts.note_begun(self._home, ALL)

    def _ask_until_saved(self, question: str, save: Callable[[Home, str], None]) -> None:
        while True:
            try:
                return save(self._home, click.prompt(question, "", show_default=False, err=True))
            except MatineeError as error:
                say(str(error), err=True)


def _explain(*paragraphs: str) -> None:
    say("", click.wrap_text("\n\n".join(paragraphs), preserve_paragraphs=True), "", err=True)
