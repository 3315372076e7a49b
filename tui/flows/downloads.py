"""Asking before anything is downloaded: today's films, and facts about films."""

from functools import partial

from engine.build.fetching import prompts
from engine.build.jobs.runner import Get, GetFacts
from engine.build.wikimedia import consent, languages
from engine.build.wikimedia.consent import Consent
from engine.session.app_context import AppContext
from tui.model.jobs import Jobs
from tui.model.requests import AskText, Choose, Option, Request, RunJob, ShowMessage, StopJob, confirm


def first_question(context: AppContext) -> Request:
    """Asked once, on the first run."""
    prompts.note_asked(context.home)
    offer = prompts.first_offer()
    later = partial(ShowMessage, "Ctrl+G gets them whenever you like.")
    options = [Option("Get them", partial(RunJob, Get(offer.name)), key="y"), Option("Not now", later, key="n")]
    return Choose(offer.line, options, about="\n\n".join(offer.details), keys="Enter gets them · Esc not now")


def offer_data(context: AppContext, jobs: Jobs) -> Request:
    if jobs.facts.needs_contact and not jobs.is_downloading:
        return offer_facts(context, jobs)
    facts = Option("Synopses, casts and posters…", partial(offer_facts, context, jobs), jobs.facts.progress, key="f")
    if jobs.is_downloading:
        question = confirm("Stop getting today's films?", jobs.library.progress, "Stop", StopJob)
    else:
        offer = prompts.pending_offer(context.home)
        if offer is None and context.session.library.is_full:
            return offer_facts(context, jobs)
        offer = offer or prompts.first_offer()
        details = "\n\n".join(offer.details) or offer.line
        title = offer.line if offer.details else "Get today's films?"
        question = confirm(title, details, "Download", partial(RunJob, Get(offer.name)))
    yes, no = question.options
    return question._replace(options=[yes, facts, no])


def offer_facts(context: AppContext, jobs: Jobs) -> Request:
    now = consent.consent_of(context.home, context.profile_name)
    chosen = ", ".join(languages.languages_of(context.home))

    def option(text: str, answer: Consent, key: str) -> Option:
        return Option(text, partial(_answer, context, answer), "current choice" if answer is now else "", key=key)

    options = [
        option("Only the well-known films", Consent.WELL_KNOWN, "w"),
        option("Those and my own films, with posters", Consent.OWN_FILMS, "m"),
        option("Nothing: do not contact Wikimedia", Consent.NO, "n"),
        Option("Titles in other languages…", partial(_ask_languages, context, jobs), chosen, key="l"),
    ]
    about = f"{consent.WHAT_FACTS_ARE}\n\n{consent.WHAT_WIKIMEDIA_LEARNS}"
    if jobs.facts.job:
        options.append(Option("Stop for now", partial(StopJob, facts=True), key="s"))
        about = f"{jobs.facts.progress}.\n\n{consent.WHAT_WIKIMEDIA_LEARNS}"
    elif jobs.facts.needs_contact and now.allows_fetching:
        options.insert(0, Option("Give a contact…", partial(_answer, context, now), key="c"))
        about = f"{consent.CONTACT_NEEDED}\n\n{consent.WHAT_WIKIMEDIA_LEARNS}"
    return Choose("Get synopses, casts and posters?", options, about=about)


def _ask_languages(context: AppContext, jobs: Jobs) -> Request:
    def save(typed: str) -> Request:
        languages.set_languages(context.home, typed)
        if not context.may_fetch_facts:
            return offer_facts(context, jobs)
        saved = f"Languages of other titles: {', '.join(languages.languages_of(context.home)) or 'none'}."
        # A fetch that is running picks the change up.
        return ShowMessage(saved) if jobs.facts.job else RunJob(GetFacts(context.profile_name), saved)

    chosen = ", ".join(languages.languages_of(context.home))
    return AskText("Titles in other languages", save, chosen, languages.WHY_LANGUAGES)


def _answer(context: AppContext, answer: Consent) -> Request:
    def agree(contact: str) -> Request:
        consent.set_contact(context.home, contact)
        consent.set_consent(context.home, context.profile_name, answer)
        return RunJob(GetFacts(context.profile_name), answer.meaning)

    if answer.allows_fetching:
        return AskText("A contact for Wikimedia", agree, consent.contact_of(context.home), consent.WHY_A_CONTACT)
    consent.set_consent(context.home, context.profile_name, answer)
    return ShowMessage(answer.meaning)
