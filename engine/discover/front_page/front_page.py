"""The front page of one session: its sections, the full list behind each, and what it has shown."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import title_key
from engine.discover.front_page.layout import Filled, lay_out
from engine.discover.front_page.scores import CANDIDATES, Group, best_of_each
from engine.discover.front_page.sections import TOP_PICKS, Section
from engine.discover.front_page.viewer import FilmGroups, Viewer
from engine.errors import MatineeError
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.recommender import PersonalRecommender
from engine.state.session_state import SessionState


class PageSection(NamedTuple):
    """A section with the films that the page shows in it."""

    section: Section
    films: list[Film]
    catalogue_id: str  # the section's rows mean nothing in another catalogue


class _LaidOut(NamedTuple):
    recommender: PersonalRecommender
    day: date
    sources_stamp: str
    page: list[Filled]


class FrontPage:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._groups: FilmGroups | None = None
        self._last: _LaidOut | None = None

    def sections(self, n: int) -> list[PageSection]:
        """The first `n` films of the page. The last section grows to reach that number."""
        recommender, page = self._state.recommender(), self._page()
        rows = [each.rows for each in page]
        if (missing := n - sum(map(len, rows))) > 0:
            on_the_page = recommender.mask_of([row for each in rows for row in each])
            others = recommender.allowed(Filters(watchlist=False)) & ~on_the_page
            rows[-1] = rows[-1] + recommender.ranked(others, missing, EVERYTHING).tolist()
        sections = []
        for filled, its_rows in zip(page, rows, strict=True):
            if films := [self._state.linked.film_at(row) for row in its_rows[:n]]:
                sections.append(PageSection(filled.section, films, self._state.library.catalogue_id))
                n -= len(films)
        return sections

    def continued(self, start: list[PageSection], page: list[PageSection]) -> list[PageSection]:
        """`start` is the top of an earlier page. Fill up its last section, and add the other sections of `page`."""
        if not start:
            return page
        *above, last = start
        section, films = last.section, last.films
        shown, titles = {film.key for each in start for film in each.films}, {each.section.title for each in start}
        fresh = {each.section.title: each.films for each in page}
        refill = fresh.get(section.title) or self.full_list(section, section.size)
        films = [*films, *(film for film in refill if film.key not in shown)][: max(len(refill), len(films))]
        shown.update(film.key for film in films)
        below = [
            each._replace(films=[film for film in each.films if film.key not in shown])
            for each in page
            if each.section.title not in titles
        ]
        return [*above, last._replace(films=films), *(each for each in below if each.films)]

    def section_named(self, text: str) -> Section:
        """The first section of the page whose title starts with `text`."""
        sections = [each.section for each in self._page()]
        for section in sections:
            if title_key(section.title).startswith(title_key(text)):
                return section
        titles = ", ".join(f"“{each.title}”" for each in sections)
        raise MatineeError(f"Your page has no section called “{text}”. It has: {titles}.")

    def full_list(self, section: Section, n: int, filters: Filters = EVERYTHING) -> list[Film]:
        """The best `n` of all the films that could go in a section, including any that are resting."""
        recommender, section = self._state.recommender(), self._as_it_is_now(section)
        allowed = recommender.allowed(filters) & recommender.mask_of(section.rows)
        if not (section.with_watchlist or filters.only_watchlist):
            allowed &= ~recommender.wanted
        if self._state.library.preview or filters.obscurity or recommender.is_described(filters):
            rows = recommender.ranked(allowed, n, filters).tolist()
        else:
            group = Group(np.flatnonzero(allowed), max(n, CANDIDATES))
            rows = [film.row for film in best_of_each(Viewer(recommender, self._film_groups()), [group])[0][:n]]
        return [self._state.linked.film_at(row) for row in rows]

    def because(self, section: Section, film: Film) -> list[str]:
        """The reasons for a film in a section. If the heading says why the film is there, the first bears that out."""
        reasons, section = self._state.recommender().because(film), self._as_it_is_now(section)
        if section.first_reason is None or film.row is None or film.row not in section.rows:
            return reasons
        return section.first_reason(film.row).before(reasons)

    def prepare_for_rating(self, film: Film) -> None:
        """Find the films like this one now, so that the page need not wait for them if it becomes a favourite."""
        if film.row is not None and not self._state.library.preview:
            self._film_groups().like(film.row)

    def note_shown(self, films: Iterable[Film]) -> None:
        """Call with the films that are really in view. Those that are shown on several days give way to others."""
        self._state.shown_films.add((film.row for film in films if film.row is not None), date.today())

    def _as_it_is_now(self, section: Section) -> Section:
        """An edit may have changed the section's films. It may also have left the page, and then it stays as it was."""
        return next((each.section for each in self._page() if each.section.title == section.title), section)

    def _page(self) -> list[Filled]:
        state, recommender, today = self._state, self._state.recommender(), date.today()
        if state.library.preview:
            # The taste model is still being trained, so there is one list, by the baseline method.
            return [Filled(TOP_PICKS._replace(rows=state.library.traits.row), [])]
        last, stamp = self._last, state.availability.stamp
        if last is None or (last.recommender, last.day, last.sources_stamp) != (recommender, today, stamp):
            viewer = Viewer(recommender, self._film_groups(), state.shown_films.resting(today), state.availability)
            last = self._last = _LaidOut(recommender, today, stamp, lay_out(viewer))
        return last.page

    def _film_groups(self) -> FilmGroups:
        methods = self._state.methods
        if self._groups is None or self._groups.taste is not methods.taste:
            self._groups = FilmGroups(methods)
        return self._groups
