"""Explains a recommendation: which of the person's films raised its score, and what they share with it."""

from collections.abc import Iterator

import numpy as np

from engine.catalogue.genres import GENRES
from engine.catalogue.titles import bare_words
from engine.catalogue.traits import Array, Traits
from engine.library.labels import Labels
from engine.recommend.picks import Reason
from engine.recommend.ranking import best
from engine.recommend.taste.scoring import Scoring
from engine.recommend.taste.settings import REASONS, ROUGH_SCORE, WEIGHTING
from engine.text import counted


def reasons_for(scoring: Scoring, film: Traits) -> list[Reason]:
    named = _Contributions(scoring, film).reasons()
    basis, is_rated = _basis(scoring, film)
    if named:
        return named if is_rated else [*named, Reason(basis)]
    if scoring.signals.weighting.interest.any():
        return [Reason(f"No film in your diary points to it. {basis}")]
    return [Reason(basis)]


def _basis(scoring: Scoring, film: Traits) -> tuple[str, bool]:
    """A sentence on what is known about the film in general, and whether the community has rated it."""
    library, row = scoring.model.library, int(film.row[0])
    if row >= 0 and (count := int(library.counts[row])):
        return f"Rated {library.means[row]:.1f}★ by {count:,} {'person' if count == 1 else 'people'}", True
    if film.imdb_score[0]:
        votes = f" from {counted(int(film.imdb_votes[0]), 'vote')}" if film.imdb_votes[0] else ""
        return f"No community ratings yet: IMDb has it at {film.imdb_score[0]:.1f}{votes}", False
    known_traits = " and ".join(name for name in ("genres", "year") if getattr(film, name)[0])
    return f"No community ratings yet: {f'judged by its {known_traits}' if known_traits else 'this is a guess'}", False


class _Contributions:
    """What each film of the history that could be named adds to one film's score, to first order."""

    def __init__(self, scoring: Scoring, film: Traits) -> None:
        self._scoring, self._film, self._row = scoring, film, int(film.row[0])
        signals, blend = scoring.signals, scoring.blend
        by_links = blend.affinities * signals.weighting.net_interest * signals.affinities_to(film)
        if blend.reranker or self._row < 0:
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
        is_related = theirs.genres & film.genres > 0
        in_genre = np.flatnonzero(is_related)
        likeness = model.tables.audiences_of(theirs.take(in_genre)) @ model.tables.audiences_of(film)[0]
        is_related[in_genre] = likeness >= REASONS.least_likeness
        is_related |= (theirs.director == film.director) & (film.director > 0)
        if self._row >= 0:
            is_related |= (theirs.row >= 0) & (model.content.series[theirs.row] == model.content.series[self._row])
        return np.asarray(positions[is_related])

    def _is_citable(self) -> Array:
        """Exclude the film itself, films rated below the person's usual, and own films with only a title and year."""
        history, weighting = self._scoring.history, self._scoring.signals.weighting
        given = history.stars[np.isfinite(history.stars)]
        usual = np.clip(given.sum() / max(1, len(given)), WEIGHTING.disliked_below, WEIGHTING.liked_from)
        rows = history.films.row
        is_other = np.where(rows >= 0, rows != self._row, (history.films.genres > 0) & ~self._is_own_self())
        return np.asarray(is_other & (weighting.interest > 0) & (history.liked | ~(history.stars < usual)))

    def _is_own_self(self) -> Array:
        """Own films have no row, so recognise the one being explained by comparing all its traits."""
        theirs = self._scoring.history.films
        return np.asarray(np.all([column == getattr(self._film, name) for name, column in vars(theirs).items()], 0))

    def reasons(self) -> list[Reason]:
        scoring, contributions = self._scoring, self._contributions
        candidates = [at for at in best(contributions, REASONS.most_checked).tolist() if contributions[at] > 0]
        score = scoring.scores(self._film)[0] if candidates else 0
        # The score is not linear, so check the first reason: without that film, the score must fall.
        while candidates and self._score_without(candidates[0]) >= score:
            del candidates[0]
        named = [
            int(self._positions[at])
            for at in candidates[: REASONS.most]
            if contributions[at] >= contributions[candidates[0]] / 5
        ]
        titles = [scoring.history.title(position) for position in named]
        names = [*map(bare_words, titles), *([self._name_at(self._row)] if self._row >= 0 else [])]
        return [
            self._reason_naming(position, title, has_namesake=names.count(bare_words(title)) > 1)
            for position, title in zip(named, titles, strict=True)
        ]

    def _name_at(self, row: int) -> list[str]:
        return bare_words(self._scoring.model.library.catalogue.film(row).title)

    def _score_without(self, at: int) -> float:
        scoring = self._scoring
        history = scoring.history.without([self._positions[at]])
        return float(Scoring(scoring.model, history, scoring).scores(self._film)[0])

    def _reason_naming(self, position: int, title: str, *, has_namesake: bool) -> Reason:
        history = self._scoring.history
        stars, year = history.stars[position], history.films.year[position]
        if has_namesake and year:
            title = f"{title} ({year})"
        if history.liked[position] and not stars >= WEIGHTING.liked_from:
            action = f"You liked {title}"
        elif np.isfinite(stars):
            action = f"You rated {title} {stars:g}★"
        else:
            action = f"You saw {title}" if history.seen[position] else f"You want to see {title}"
        shared = next(self._shared(int(history.films.row[position])), None)
        return Reason(f"{action}, {shared}" if shared else action, position)

    def _shared(self, row: int) -> Iterator[str]:
        """What a film of the history shares with this one, the most informative first."""
        if min(row, self._row) < 0:
            return
        model, fact_index, rows = self._scoring.model, self._scoring.model.fact_index, (self._row, row)
        # Series are mostly detected by title, so exclude films that merely have the same title.
        is_of_its_series = model.content.series.item(row) == model.content.series.item(self._row)
        if is_of_its_series and self._name_at(row) != self._name_at(self._row):
            yield "in the same series"
        if _common(fact_index.directors, rows):
            yield "by the same director"
        for name in _common(fact_index.cast, rows, REASONS.least_billing):
            yield f"also with {name}"
        for name in _common(fact_index.writers, rows, first=REASONS.first_writers):
            yield f"also written by {name}"
        for labels in (fact_index.genres, fact_index.subjects, fact_index.themes):
            for name in _common(labels, rows, REASONS.least_theme, REASONS.commonest_theme):
                if name.title() not in GENRES:
                    yield f"which shares the theme “{name.lower()}”"


def _common(labels: Labels, rows: tuple[int, int], least: float = 0, share: float = 1, first: int = 99) -> list[str]:
    """The labels that both films have among their `first`, with at least the weight `least`, rarest first.

    A label that makes up more than `share` of all uses is left out.
    """
    table = labels.by_film
    mine, theirs = (table.ids[table.at(row)][table.weights[table.at(row)] >= least][:first] for row in rows)
    # np.intersect1d would import numpy.ma, which takes longer than the rest of a launch's list.
    both = np.array(sorted({*mine.tolist()} & {*theirs.tolist()}), np.intp)
    if not len(both):
        return []
    sizes = labels.by_label.lengths(both)
    most = share * len(table.ids)
    return [labels.names[both.item(at)] for at in np.argsort(sizes).tolist() if sizes[at] <= max(most, 2)]
