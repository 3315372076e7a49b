"""Getting a newcomer started: they pick a few clusters, and then rate films that are chosen by their answers."""

import json

from engine.catalogue.film import Film
from engine.discover.recommendations import Recommendations
from engine.recommend.filters import EVERYTHING, Filters, FineKey
from engine.state.session_state import SessionState
from engine.state.values import MIN_SEEN_FILMS

GOOD_START = 10
# Every third question is from outside the picked clusters, where there may be more to like.
_LOOK_OUTSIDE_EVERY = 3
# The profile's meta key for the picked clusters: by name, the IMDb ids of some films that are typical of each.
_CHOSEN_CLUSTERS = "first picks"


class Onboarding:
    def __init__(self, state: SessionState) -> None:
        self._state, self._recommendations = state, Recommendations(state)
        stored = json.loads(state.profile.meta(_CHOSEN_CLUSTERS) or "{}")
        self._picked = [FineKey(name, tuple(ids)) for name, ids in stored.items()]
        self._asked: list[Film] = []
        self._skipped: list[Film] = []

    @property
    def picked(self) -> Filters:
        """The fine clusters that were picked, or those that have replaced them since."""
        return Filters(fine=self._state.methods.fine.present(self._picked)) if self._picked else EVERYTHING

    @property
    def starting_filters(self) -> Filters:
        """The filters for the picks, which use the picked clusters until there are enough ratings."""
        return self.picked if self.seen_count < MIN_SEEN_FILMS else EVERYTHING

    @property
    def seen_count(self) -> int:
        return int(self._state.history.seen.sum())

    def toggle(self, key: FineKey) -> None:
        before = self.picked.fine
        picked = [each for each in before if each != key] if key in before else [*before, key]
        self._state.profile.set_meta(_CHOSEN_CLUSTERS, json.dumps(dict(picked)))
        self._picked = picked

    def questions(self) -> list[Film]:
        """The films asked about so far. The last one has not been answered yet."""
        self._asked = list(filter(None, map(self._state.current_film, self._asked)))
        # Undoing an answer asks its question again, in place of the one that followed from it.
        while len(self._asked) > 1 and not any(map(self.is_answered, self._asked[-2:])):
            self._asked.pop()
        if not self._asked or self.is_answered(self._asked[-1]):
            looks_outside = (len(self._asked) + 1) % _LOOK_OUTSIDE_EVERY == 0
            inside = [] if looks_outside else self._recommendations.questions(1, self._asked, self.picked)
            self._asked += inside or self._recommendations.questions(1, self._asked)
        return list(self._asked)

    @property
    def skipped_count(self) -> int:
        return len(self._skipped)

    def skip(self, film: Film) -> None:
        self._skipped.append(film)

    def is_answered(self, film: Film) -> bool:
        record = self._state.linked.record(film)
        if record and (record.watched or record.hidden or record.wanted):
            return True
        return any(skipped.label == film.label for skipped in self._skipped)
