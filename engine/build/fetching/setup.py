"""The guided set-up: which questions are still open, and what is ready. The app and `matinee setup` both follow it."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from engine.build.fetching import prompts
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import STARTER, Store
from engine.build.offers import WELL_KNOWN_FILMS
from engine.build.wikimedia import consent, languages
from engine.build.wikimedia.consent import Consent
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.library import Library
from engine.text import counted
lazy from engine.build.wikimedia.lookups import due_at_wikidata, due_at_wikipedia
lazy from engine.build.wikimedia.priority import well_known

FACTS_QUESTION = "Get synopses, casts and posters?"
FACTS_ANSWERS = {
    Consent.WELL_KNOWN: "Only the well-known films",
    Consent.OWN_FILMS: "Those and my own films, with posters",
    Consent.NO: "Nothing: do not contact Wikimedia",
}


class Question(IntEnum):
    """In the order in which they are asked."""

    FILMS = auto()
    FACTS = auto()
    CONTACT = auto()
    LANGUAGES = auto()


class State(StrEnum):
    READY = "ready"
    COMING = "coming"  # agreed to, and not finished
    OFF = "off"


@dataclass(frozen=True)
class Part:
    """One of the things that the set-up gets."""

    name: str
    state: State
    detail: str

    def __str__(self) -> str:
        return f"{self.name.capitalize():<9}{self.state:<8}{self.detail}"


class Setup:
    """Every answer is saved when it is given, so the set-up can be left at any point and continued later."""

    def __init__(self, home: Home, profile: str) -> None:
        self._home, self._profile = home, profile

    @property
    def consent(self) -> Consent:
        return consent.consent_of(self._home, self._profile)

    @property
    def films_state(self) -> State:
        if prompts.unfinished(self._home):
            return State.COMING
        chosen = Store(self._home).chosen()
        return State.READY if chosen.imdb and chosen.name != STARTER else State.OFF

    def next_question(self, after: Question | None = None) -> Question | None:
        return next((each for each in Question if each > (after or 0) and self.is_open(each)), None)

    def is_open(self, question: Question) -> bool:
        match question:
            case Question.FILMS:
                return self.films_state is State.OFF and not prompts.was_declined(self._home)
            case Question.FACTS:
                return self.consent is Consent.UNASKED
            case Question.CONTACT:
                return self.consent.allows_fetching and not consent.is_contact_answered(self._home)
            case Question.LANGUAGES:
                return self.consent.allows_fetching and not languages.are_languages_answered(self._home)

    def parts(self) -> list[Part]:
        """What is ready and what is still coming. It reads every fact, so it can take a second."""
        library = ActiveLibrary(self._home).ready()
        return [self._films(library), self._facts(library), self._posters()]

    def _films(self, library: Library | None) -> Part:
        has = f"{len(library):,} films, up to {library.catalogue.newest_year}" if library else "the bundled films"
        if self.films_state is not State.READY:
            return Part("films", self.films_state, f"{has}, for now" if self.films_state is State.COMING else has)
        return Part("films", State.READY, f"{has}, fetched on {prompts.titles_date(self._home)}")

    def _facts(self, library: Library | None) -> Part:
        store, chosen = FactStore(self._home.facts), languages.languages_of(self._home)
        has = f"{counted(len(store), 'film')} looked up" if len(store) else "none yet"
        if not self.consent.allows_fetching:
            return Part("facts", State.READY if len(store) else State.OFF, f"{has}; nothing is sent to Wikimedia")
        titles = f"; titles in {', '.join(chosen)}" if chosen else ""
        if library is None:
            return Part("facts", State.COMING, has + titles)
        if waiting := self._films_waiting(store, library):
            return Part("facts", State.COMING, f"{counted(waiting, 'film')} still to describe{titles}")
        return Part("facts", State.READY, has + titles)

    def _films_waiting(self, store: FactStore, library: Library) -> int:
        films, codes = well_known(library, WELL_KNOWN_FILMS), languages.wikidata_codes(self._home)
        return len({*due_at_wikidata(store, films, codes), *due_at_wikipedia(store, films)})

    def _posters(self) -> Part:
        if self.consent is Consent.OWN_FILMS:
            return Part("posters", State.READY, "each is fetched when you look at its film in the app")
        return Part("posters", State.OFF, "they need Wikimedia to know which films you look at")
