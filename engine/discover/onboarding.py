"""A newcomer's first minute: a few picked clusters, then a run of questions that each answer steers."""

from engine.catalogue.film import Film
from engine.discover.recommendations import Advice
from engine.profiles.editing.first_picks import first_picks, keep_first_picks
from engine.recommend.filters import EVERYTHING, Filters, FineKey
from engine.state.session_state import Person
from engine.state.values import ENOUGH_SEEN

GOOD_START = 10
# One question in so many looks outside the picked clusters, where there may be more to like.
_LOOK_OUTSIDE_EVERY = 3


class FirstMinute:
    def __init__(self, person: Person) -> None:
        self._person, self._advice = person, Advice(person)
        self._picked = [FineKey(name, tuple(ids)) for name, ids in first_picks(person.profile).items()]
        self._asked: list[Film] = []
        self._skipped: list[Film] = []

    @property
    def picked(self) -> Filters:
        """The fine clusters that were picked, or those that have taken their place since."""
        return Filters(fine=self._person.methods.fine.present(self._picked)) if self._picked else EVERYTHING

    @property
    def leaning(self) -> Filters:
        """What the picks are narrowed to, for as long as there are too few ratings to go by."""
        return self.picked if self.seen_count < ENOUGH_SEEN else EVERYTHING

    @property
    def seen_count(self) -> int:
        return int(self._person.history.seen.sum())

    def toggle(self, key: FineKey) -> None:
        before = self.picked.fine
        picked = [each for each in before if each != key] if key in before else [*before, key]
        keep_first_picks(self._person.profile, dict(picked))
        self._picked = picked

    def questions(self) -> list[Film]:
        """Those asked so far, ending with one that has no answer yet."""
        self._asked = list(filter(None, map(self._person.present, self._asked)))
        # Undoing an answer asks its question again, in place of the one that followed from it.
        while len(self._asked) > 1 and not any(map(self.is_answered, self._asked[-2:])):
            self._asked.pop()
        if not self._asked or self.is_answered(self._asked[-1]):
            looks_outside = (len(self._asked) + 1) % _LOOK_OUTSIDE_EVERY == 0
            inside = [] if looks_outside else self._advice.questions(1, self._asked, self.picked)
            self._asked += inside or self._advice.questions(1, self._asked)
        return list(self._asked)

    @property
    def skipped_count(self) -> int:
        return len(self._skipped)

    def skip(self, film: Film) -> None:
        self._skipped.append(film)

    def is_answered(self, film: Film) -> bool:
        record = self._person.linked.record(film)
        if record and (record.watched or record.hidden or record.wanted):
            return True
        return any(skipped.label == film.label for skipped in self._skipped)
