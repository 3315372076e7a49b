"""The guided set-up, which asks before anything is downloaded, and the menu that shows how far it has got."""

from dataclasses import replace
from functools import partial

from engine.build.fetching import copies, prompts
from engine.build.fetching.setup import FACTS_ANSWERS, FACTS_QUESTION, Part, Question, Setup, State
from engine.build.jobs.runner import Get, GetFacts, Job, UseFacts
from engine.build.offers import ALL, IMDB, OFFERS
from engine.build.wikimedia import consent, languages
from engine.build.wikimedia.consent import Consent
from engine.errors import MatineeError
from engine.home import expand_home
from engine.session.app_context import AppContext
from tui.flows.file_picker import unquote_path
from tui.model.jobs import Jobs
from tui.model.requests import AskText, Choose, Option, Request, RunInThread, RunJob, ShowMessage, StopJob

_FACTS_KEYS = {Consent.WELL_KNOWN: "w", Consent.OWN_FILMS: "m", Consent.NO: "n"}
_LATER = "Ctrl+G shows what is ready, and changes any answer."


class SetupFlow:
    """Each download starts as soon as it is agreed to, and the next open question follows."""

    def __init__(self, context: AppContext, jobs: Jobs) -> None:
        self._home, self._profile, self._jobs = context.home, context.profile_name, jobs
        self._setup = Setup(self._home, self._profile)

    def first_run(self) -> Request:
        prompts.note_asked(self._home)
        return self._ask_films()

    def menu(self) -> Request:
        return RunInThread("Checking what is ready", lambda progress: self._setup.parts(), self._menu)

    def _menu(self, parts: list[Part]) -> Request:
        jobs, (films, facts, posters) = self._jobs, parts
        if jobs.is_downloading:
            films = replace(films, state=State.COMING, detail=jobs.library.progress)
        if jobs.facts.job:
            facts = replace(facts, state=State.COMING, detail=jobs.facts.progress)
        notes = [offer.line] if (offer := prompts.pending_offer(self._home)) and not jobs.is_downloading else []
        notes += [consent.CONTACT_NEEDED] if jobs.facts.needs_contact else jobs.facts.failures
        about = "\n\n".join(["\n".join(map(str, (films, facts, posters))), *notes, *jobs.library.failures])
        return Choose("Films, facts and posters", self._options(facts), about=about, keys="Enter choose · Esc close")

    def _options(self, facts: Part) -> list[Option]:
        """Enter takes the first, so that is whatever the set-up needs next."""
        jobs, home, has_films = self._jobs, self._home, self._setup.films_state is State.READY
        contact = Option("Contact for Wikimedia…", self._ask_contact, consent.contact_of(home), key="c")
        options = [Option("Synopses, casts and posters…", self._ask_facts, key="f")]
        if jobs.facts.job:
            options.append(Option("Stop getting facts for now", partial(StopJob, facts=True), key="s"))
        elif facts.state is State.COMING:
            options.insert(0, Option("Resume getting facts", partial(RunJob, GetFacts(self._profile)), key="r"))
        needs_films = not jobs.is_downloading and (not has_films or prompts.pending_offer(home))
        options.insert(0 if needs_films else len(options), self._films_option())
        options.insert(0 if jobs.facts.needs_contact else len(options), contact)
        chosen = ", ".join(languages.languages_of(home))
        options.append(Option("Titles in other languages…", self._ask_languages, chosen, key="l"))
        options.append(Option("Use a facts file or its address…", self._ask_facts_file, key="a"))
        if not has_films:
            options.append(Option("Use a copy of ml-32m.zip, if GroupLens is down…", self._ask_copy, key="z"))
        return options

    def _films_option(self) -> Option:
        if self._jobs.is_downloading:
            return Option("Stop getting today's films", StopJob, key="y")
        if unfinished := prompts.unfinished(self._home):
            return Option("Resume getting today's films", partial(RunJob, Get(unfinished)), key="y")
        if self._setup.films_state is State.READY or prompts.pending_offer(self._home):
            return Option("Refresh IMDb's titles", partial(RunJob, Get(IMDB)), f"{OFFERS[IMDB].megabytes} MB", key="y")
        return Option("Get today's films…", self._ask_films, key="y")

    def _after(self, question: Question) -> Request:
        match self._setup.next_question(after=question):
            case Question.FACTS:
                return self._ask_facts()
            case Question.CONTACT:
                return self._ask_contact()
            case Question.LANGUAGES:
                return self._ask_languages()
        return ShowMessage(f"{self._setup.consent.meaning} {_LATER}" if question is Question.FACTS else _LATER)

    def _start(self, job: Job, answered: Question) -> Request:
        return RunJob(job, then=partial(self._after, answered))

    def _ask_films(self, copy: str = "") -> Request:
        offer = prompts.first_offer()
        options = [
            Option("Get them", partial(self._start, Get(offer.name, copy), Question.FILMS), key="y"),
            Option("Not now", partial(self._after, Question.FILMS), key="n"),
        ]
        return Choose(offer.line, options, about="\n\n".join(offer.details), keys="Enter gets them · Esc set up later")

    def _ask_facts(self) -> Request:
        now = self._setup.consent
        options = [
            Option(text, partial(self._answer_facts, answer), "current choice" * (answer is now), _FACTS_KEYS[answer])
            for answer, text in FACTS_ANSWERS.items()
        ]
        about = f"{consent.WHAT_FACTS_ARE}\n\n{consent.WHAT_WIKIMEDIA_LEARNS}"
        return Choose(FACTS_QUESTION, options, about=about, keys="Enter choose · Esc decide later")

    def _answer_facts(self, answer: Consent) -> Request:
        if answer.allows_fetching and not consent.is_contact_answered(self._home):
            # The answer waits for the contact, because Wikimedia may refuse requests that have none.
            return self._ask_contact(answer)
        consent.set_consent(self._home, self._profile, answer)
        return self._fetch_facts(Question.FACTS)

    def _ask_contact(self, answer: Consent | None = None) -> Request:
        def save(typed: str) -> Request:
            consent.set_contact(self._home, typed)
            if answer:
                consent.set_consent(self._home, self._profile, answer)
            return self._fetch_facts(Question.CONTACT)

        return AskText("A contact for Wikimedia", save, consent.contact_of(self._home), consent.WHY_A_CONTACT)

    def _ask_languages(self) -> Request:
        def save(typed: str) -> Request:
            before = languages.languages_of(self._home)
            languages.set_languages(self._home, typed)
            if self._setup.is_open(Question.FACTS):
                return self._ask_facts()
            if self._jobs.facts.job and languages.languages_of(self._home) == before:
                return self._after(Question.LANGUAGES)
            # A fetch that is running starts again, because it may have made its last request already.
            return self._fetch_facts(Question.LANGUAGES)

        about = f"{languages.WHY_LANGUAGES} Leave it empty for English only."
        return AskText("Titles in other languages", save, ", ".join(languages.languages_of(self._home)), about)

    def _fetch_facts(self, answered: Question) -> Request:
        if self._setup.consent.allows_fetching:
            return self._start(GetFacts(self._profile), answered)
        return self._after(answered)

    def _ask_facts_file(self) -> Request:
        def given(typed: str) -> Request:
            if not copies.is_address(source := _source(typed)):
                return RunJob(UseFacts(source))

            def checked(checksum: str) -> Request:
                return RunJob(UseFacts(source, copies.Checksum.sha256(checksum).digits))

            return AskText("The file's checksum", checked, about=copies.WHY_A_CHECKSUM)

        about = "Type or paste the path or address of a file that `matinee data save` wrote, such as facts.jsonl.gz."
        return AskText("Use a facts file", given, about=about)

    def _ask_copy(self) -> Request:
        def given(typed: str) -> Request:
            # The rest of the films come from IMDb, which needs a yes.
            if self._setup.films_state is State.OFF:
                return self._ask_films(_source(typed))
            return RunJob(Get(ALL, _source(typed)))

        about = (
            "Type or paste the path of ml-32m.zip, or its address on a mirror. It is used only if its checksum is the "
            "same as the original's. A mirror sees your IP address, and nothing from your diary."
        )
        return AskText("Use a copy of MovieLens", given, about=about)


def _source(typed: str) -> str:
    """An address, or a full path, because jobs run in another folder."""
    if copies.is_address(typed := unquote_path(typed.strip())):
        return typed
    if not typed or not (path := expand_home(typed).absolute()).exists():
        raise MatineeError(f"“{typed}” is neither a file nor an address that starts with https://.")
    return str(path)
