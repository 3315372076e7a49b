"""Playing films from the app, which stays usable meanwhile, and the questions that follow."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from textual.app import App

from engine.errors import MatineeError
from engine.session.app_context import AppContext
from engine.stars import HALF_STARS, drawn
from tui.model.requests import Choose, Option, Play, Request, ShowMessage
from tui.model.status import Status
from tui.runtime.threads import in_the_background
lazy from engine.playing.places import Place, best_places
lazy from engine.playing.sitting import Sitting

type Question = Callable[[], Request]


class Sittings:
    """The films that are playing. `on_question` is called when one that follows from a key is ready to be asked."""

    def __init__(self, app: App[str], context: AppContext, status: Status, on_question: Callable[[], None]) -> None:
        self._app, self._context, self._status, self._on_question = app, context, status, on_question
        self._followed: list[Sitting] = []
        # These wait until no dialog is open and nothing is being typed.
        self.questions: deque[Question] = deque()
        self._session: object = None

    def play(self, request: Play) -> None:
        self._leave_other_profiles()
        home, copies = self._context.home, self._context.playing.copies(request.film)

        async def look() -> None:
            try:
                places = await in_the_background(lambda still_wanted: best_places(home, request.film, copies))
                self._status.clear()
                self.questions.appendleft(partial(self._choose, request, places))
            except MatineeError as error:
                self._status.show_error(str(error))
            self._on_question()

        self._status.say(f"Looking for {request.film.label}…")
        self._app.run_worker(look(), group="play", exclusive=True)

    def follow(self) -> None:
        """Call it between keys, about once a second."""
        self._leave_other_profiles()
        for sitting in list(self._followed):
            was_logged = sitting.logged is not None
            try:
                has_ended = sitting.follow()
            except MatineeError:
                self._followed.remove(sitting)
                sitting.stop_following()
                raise
            if has_ended:
                self._followed.remove(sitting)
                self._status.clear()
                self.questions.append(partial(_afterwards, sitting))
            elif sitting.logged and not was_logged:
                self._status.say(sitting.summary)
        if self._context.home.playing.exists():
            self.questions += [partial(_afterwards, each) for each in self._context.playing.log_finished_earlier()]

    def stop_following(self) -> None:
        for sitting in self._followed:
            sitting.stop_following()
        self._followed.clear()
        self.questions.clear()

    def _leave_other_profiles(self) -> None:
        """A film that was started in another profile is logged when that profile is next open."""
        if self._session is not self._context.session:
            self._session = self._context.session
            self.stop_following()

    def _choose(self, request: Play, places: Sequence[Place]) -> Request:
        places = self._context.playing.preferring_begun(request.film, places)
        if len(places) == 1:
            return self._start(request, places[0])
        options = [Option(place.label, partial(self._start, request, place)) for place in places]
        return Choose(f"Play {request.film.label} from", options)

    def _start(self, request: Play, place: Place) -> Request:
        log_for_all = self._context.movie_night.log_for_everybody if request.for_everybody else None
        sitting = self._context.playing.start(request.film, place, detached=True, log_for_all=log_for_all)
        if place.page:
            self._app.open_url(place.page)
            return _did_you_watch(sitting, f"{sitting.announcement(place)}\nAnswer when it is over, or press Esc.")
        self._followed.append(sitting)
        return ShowMessage(sitting.announcement(place))


def _afterwards(sitting: Sitting) -> Request:
    if sitting.must_ask:
        return _did_you_watch(sitting, "Stars log it too.")
    if not sitting.needs_stars:
        return ShowMessage(sitting.summary)
    options = [Option("No stars", partial(ShowMessage, sitting.summary), key="n")]
    options += _star_options(partial(_rate, sitting))
    return Choose(f"How was {sitting.film.label}?", options, about=sitting.summary)


def _did_you_watch(sitting: Sitting, about: str) -> Request:
    options = [Option("No", lambda: None, key="n"), Option("Yes, log it", partial(_log, sitting, None), key="y")]
    options += _star_options(partial(_log, sitting))
    return Choose(f"Did you watch {sitting.film.label}?", options, about=about)


def _star_options(act: Callable[[float], Request]) -> list[Option]:
    """Whole stars have keys, and the halves are indented to line up with them."""
    return [
        Option(f"   {drawn(stars)}", partial(act, stars))
        if stars % 1
        else Option(drawn(stars), partial(act, stars), key=f"{stars:g}")
        for stars in reversed(HALF_STARS)
    ]


def _log(sitting: Sitting, stars: float | None) -> Request:
    sitting.log()
    return ShowMessage(f"{sitting.summary} {sitting.rate(stars)}" if stars else sitting.summary)


def _rate(sitting: Sitting, stars: float) -> Request:
    return ShowMessage(sitting.rate(stars))
