"""Signing in to a media server or a streaming service in the app."""

from collections.abc import Callable
from functools import partial

from engine.errors import MatineeError
from engine.session.app_context import AppContext
from engine.sources.kinds import Kind
from engine.sources.remote.sign_in import Code, Remote, SignedIn, SignIn, remote_of, server_at
from engine.sources.store import Source
from tui.model.requests import AskText, Choose, Option, RefreshSource, Request, RunInThread
lazy from engine.sources.remote.watchmode import Streaming

type Then = Callable[[SignedIn], Request]
_ABOUT_ADDRESS = "As you open it in a browser, such as 192.168.1.20 or https://films.example.org."
_ABOUT_KODI = "Its web server's address, such as 192.168.1.20, or the path of its MyVideos….db or a videodb.xml."


def ask_for_server(context: AppContext, kind: Kind, then: Then) -> Request:
    about = _ABOUT_KODI if kind.name == "kodi" else _ABOUT_ADDRESS
    return AskText(f"Where is {kind.label}?", lambda typed: _begin(context, server_at(kind, typed), then), about=about)


def ask_for_service(context: AppContext, then: Then) -> Request:
    def choose(signed_in: SignedIn) -> Request:
        options = [Option(each.location, partial(then, signed_in.only(each))) for each in signed_in.choices]
        return Choose("Which service?", options, placeholder="Type part of its name")

    def begin(country: str) -> Request:
        return _begin(context, Streaming.of("", country), choose)

    about = "Its two-letter code, such as US, GB or DE."
    return AskText("In which country do you watch?", begin, context.session.availability.country or "", about)


def sign_in_again(context: AppContext, source: Source) -> Request:
    def save(signed_in: SignedIn) -> Request:
        changed, message = context.sources.sign_in_again(source, signed_in)
        context.refresh_profiles()
        return RefreshSource(changed, message)

    return _begin(context, remote_of(source), save)


def _begin(context: AppContext, remote: Remote, then: Then) -> Request:
    return _waiting("Connecting", partial(remote.begin_sign_in, context.home), lambda sign_in: _ask(sign_in, [], then))


def _waiting[Result](label: str, work: Callable[[], Result], then: Callable[[Result], Request]) -> Request:
    return RunInThread(label, lambda progress: work(), then, can_stop=True)


def _ask(sign_in: SignIn, answers: list[str], then: Then, problem: str = "") -> Request:
    """Ask the next question, or sign in if there is none. After a refusal, the questions start again."""

    def attempt(work: Callable[[], SignedIn | Code]) -> SignedIn | Code | MatineeError:
        try:
            return work()
        except MatineeError as error:
            if not sign_in.questions:
                raise
            return error

    def carry_on(result: SignedIn | Code | MatineeError) -> Request:
        if isinstance(result, MatineeError):
            return _ask(sign_in, [], then, str(result))
        return _show_code(result, then) if isinstance(result, Code) else then(result)

    if (with_code := sign_in.with_code) and answers and not answers[0].strip():
        return _waiting("Getting a code", partial(attempt, with_code), carry_on)
    if len(answers) == len(sign_in.questions):
        return _waiting("Signing in", lambda: attempt(partial(sign_in.with_answers, *answers)), carry_on)
    question = sign_in.questions[len(answers)]
    return AskText(
        question.label,
        lambda answer: _ask(sign_in, [*answers, answer], then),
        question.default,
        problem or sign_in.about,
        is_secret=question.is_secret,
    )


def _show_code(code: Code, then: Then, remark: str = "") -> Request:
    def checked(signed_in: SignedIn | None) -> Request:
        return then(signed_in) if signed_in else _show_code(code, then, "The code has not been entered yet. ")

    done = Option("I have entered it", lambda: _waiting("Signing in", code.check, checked))
    return Choose("Enter this code", [done], about=remark + code.instructions)
