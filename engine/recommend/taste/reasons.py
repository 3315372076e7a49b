"""Explains a recommendation: which of the person's films raised its score, and what they share with it."""

from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.titles import bare_words
from engine.catalogue.traits import Array, Traits
from engine.recommend.picks import Reason
from engine.recommend.ranking import best
from engine.recommend.taste.in_common import SAME_DIRECTOR, SAME_FANS, SAME_SERIES, InCommon, what_you_did
from engine.recommend.taste.scoring import Scoring
from engine.recommend.taste.settings import IMDB, REASONS, ROUGH_SCORE, WEIGHTING
from engine.text import counted

# Too many films are dramas, comedies or romances for that to make two of them alike.
_COMMONEST_GENRES = genre_bits(["Drama", "Comedy", "Romance"])


def reasons_for(scoring: Scoring, film: Traits) -> list[Reason]:
    return _Contributions(scoring, film).reasons() or [Reason(_reputation(scoring, film))]


def _reputation(scoring: Scoring, film: Traits) -> str:
    """What other people think of a film. It is the reason when none of the person's own films is one."""
    library, row, votes = scoring.model.library, int(film.row[0]), int(film.imdb_votes[0])
    count = int(library.counts[row]) if row >= 0 else 0
    if film.imdb_score[0] and count < IMDB.score_as_ratings:
        return f"Rated {film.imdb_score[0]:.1f} on IMDb" + (f", from {counted(votes, 'vote')}" if votes else "")
    if count:
        return f"Rated {library.means[row]:.1f}★ by {count:,} {'person' if count == 1 else 'people'}"
    known_traits = " and ".join(name for name in ("genres", "year") if getattr(film, name)[0])
    return f"A guess from its {known_traits}" if known_traits else "A guess, since only its title is known"


def _persuasiveness(in_common: str) -> float:
    if in_common in (SAME_SERIES, SAME_DIRECTOR):
        return REASONS.for_series_or_director
    return REASONS.for_something_in_common if in_common else 1


class _Candidate(NamedTuple):
    """A film of the history that could be named."""

    position: int
    in_common: str
    likeness: str
    contribution: float
    strength: float


class _Contributions:
    """What each film of the history that could be named adds to one film's score, to first order."""

    def __init__(self, scoring: Scoring, film: Traits) -> None:
        self._scoring, self._film, self._row = scoring, film, int(film.row[0])
        self._in_common = InCommon(scoring.model, self._row)
        signals, blend = scoring.signals, scoring.blend
        by_links = blend.affinities * scoring.affinities.contributions(film)
        self._is_nearly_linear = not blend.reranker and self._row >= 0
        if not self._is_nearly_linear:
            by_links += ROUGH_SCORE.share_in_reranker * signals.contributions(film)
        citable = np.flatnonzero(self._is_citable())
        related = self._related(citable)
        # If no related film raised the score, fall back to films that are strongly linked to it.
        for positions in (related, citable[by_links[citable] >= REASONS.least_link]):
            self._positions, self._contributions = positions, by_links[positions]
            if self._row >= 0:
                self._contributions += scoring.preferences.contributions(self._row, self._positions, blend)
            if (self._contributions > 0).any():
                break

    def _related(self, positions: Array) -> Array:
        """Keep the films that have something in common with this one, since only those make a convincing reason."""
        model, film, theirs = self._scoring.model, self._film, self._scoring.history.films.take(positions)
        likeness = self._scoring.signals.audiences @ model.tables.audiences_of(film)[0]
        is_related = (theirs.genres & film.genres > 0) & (likeness[positions] >= REASONS.least_likeness)
        is_related |= (theirs.director == film.director) & (film.director > 0)
        if self._row >= 0:
            is_related |= (theirs.row >= 0) & (model.content.series[theirs.row] == model.content.series[self._row])
        return np.asarray(positions[is_related])

    def _is_citable(self) -> Array:
        """Exclude the film itself, films rated below the person's usual, and own films with only a title and year."""
        history, weighting = self._scoring.history, self._scoring.signals.weighting
        given = history.stars[np.isfinite(history.stars)]
        usual = np.clip(given.sum() / max(1, len(given)), WEIGHTING.disliked_below, WEIGHTING.liked_from)
        is_other = ~self._is_itself() & ((history.films.row >= 0) | (history.films.genres > 0))
        return np.asarray(is_other & (weighting.interest > 0) & (history.liked | ~(history.stars < usual)))

    def _is_itself(self) -> Array:
        """Own films have no row, so they are recognised by comparing all their traits."""
        theirs = self._scoring.history.films
        if self._row >= 0:
            return np.asarray(theirs.row == self._row)
        return np.asarray(np.all([column == getattr(self._film, name) for name, column in vars(theirs).items()], 0))

    def reasons(self) -> list[Reason]:
        scoring, candidates = self._scoring, self._candidates()
        while candidates and not self._raises_score(candidates[0]):
            del candidates[0]
        named = candidates[:1]
        for each in candidates[1:]:
            # A second or third film is only worth naming if it has something else in common.
            if each.in_common not in ("", *(earlier.in_common for earlier in named)) and len(named) < REASONS.most:
                named.append(each)
        titles = [scoring.history.title(each.position) for each in named]
        own_title = [scoring.model.library.catalogue.film(self._row).title] if self._row >= 0 else []
        names = [bare_words(title) for title in (*titles, *own_title)]
        return [
            self._reason_naming(each, title, has_namesake=names.count(bare_words(title)) > 1)
            for each, title in zip(named, titles, strict=True)
        ]

    def _candidates(self) -> list[_Candidate]:
        """The films that add most to the score, the most convincing first."""
        contributions, weighting = self._contributions, self._scoring.signals.weighting
        rows = self._scoring.history.films.row
        candidates = []
        for at in best(contributions, REASONS.most_compared).tolist():
            if contributions[at] > max(contributions.max() * REASONS.least_share, 0):
                position = self._positions.item(at)
                shared = self._in_common.with_film(rows.item(position))
                likeness = "" if shared else self._likeness(position)
                weight = _persuasiveness(shared) * weighting.interest[position] ** 2
                if shared or likeness:
                    added = contributions.item(at)
                    candidates.append(_Candidate(position, shared, likeness, added, float(weight * added)))
        return sorted(candidates, key=lambda each: -each.strength)[: REASONS.most_checked]

    def _raises_score(self, candidate: _Candidate) -> bool:
        """Whether the score falls without that film. Contributions are estimates, so a doubtful one is checked."""
        if self._is_nearly_linear and candidate.contribution >= REASONS.clear_contribution:
            return True
        scoring = self._scoring
        without = Scoring(scoring.model, scoring.history.without([candidate.position]), scoring)
        return bool(without.scores(self._film) < scoring.scores(self._film))

    def _reason_naming(self, candidate: _Candidate, title: str, *, has_namesake: bool) -> Reason:
        history, position = self._scoring.history, candidate.position
        if has_namesake and (year := history.films.year[position]):
            title = f"{title} ({year})"
        action = what_you_did(history, position, title)
        return Reason(f"{action}, {candidate.in_common or candidate.likeness}", position)

    def _likeness(self, position: int) -> str:
        """How a film of the history resembles this one in general. Empty if the resemblance is too faint to claim."""
        model, film, other = self._scoring.model, self._film, self._scoring.history.films.take([position])
        if self._in_common.can_compare_fans(other.row.item()):
            return SAME_FANS
        mine, theirs = (each.genres.item() & ~_COMMONEST_GENRES for each in (film, other))
        has_its_genres = (mine & theirs).bit_count() > REASONS.close_genres * (mine | theirs).bit_count()
        closeness = model.tables.audiences_of(other)[0] @ model.tables.audiences_of(film)[0]
        return "a similar kind of film" if has_its_genres and closeness >= REASONS.close_likeness else ""
