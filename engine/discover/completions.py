"""Completing the term that is being typed at the end of a query."""

from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.library.labels import Labels
from engine.query import terms
from engine.query.model import TermKind
from engine.query.parsing import PREFIXES, last_token, quoted
from engine.query.source_phrases import ANY, OWNED
from engine.recommend.asking.moods import all_moods
from engine.recommend.asking.term_lookup import FAME_BANDS
from engine.recommend.asking.vocabulary import SHORTEST_PREFIX, read_table
from engine.recommend.ranking import best_of
from engine.state.session_state import SessionState

_MOST = 6


class Completions(NamedTuple):
    choices: tuple[str, ...] = ()  # the likeliest first
    text: str = ""  # the whole query, with the first choice filled in
    is_needed: bool = False  # as it is typed, the term would match nothing

    @property
    def starts_a_term(self) -> bool:
        """Whether the choices are the names of terms, such as "mood:", rather than their values."""
        return self.text.endswith(":")


def complete(state: SessionState, text: str) -> Completions:
    if (token := last_token(text)) is None:
        return Completions()
    before, typed = text[: token.start], token.value.casefold()
    if not token.prefix:
        names = [f"{name}:" for name in PREFIXES if name.startswith(typed) and len(typed) >= SHORTEST_PREFIX]
        return Completions(tuple(names), before + names[0]) if names else Completions()
    kinds = [kind for kind in terms.KINDS if kind.name.partition(":")[0] == token.prefix]
    choices = [each for kind in kinds for each in _values(state, kind) if each.casefold().startswith(typed)]
    for kind in kinds if typed else ():
        for labels in kind.tables(state.library.fact_index):
            choices += _best_known_names(state, labels, typed)
    distinct = {each.casefold(): each for each in reversed(choices)}
    if not choices or typed in distinct:
        return Completions()
    choices = [each for each in dict.fromkeys(choices) if distinct[each.casefold()] == each][:_MOST]
    is_needed = bool(typed) and not kinds[0].names
    return Completions(tuple(choices), f"{before}{token.prefix}:{quoted(choices[0])}", is_needed)


def _values(state: SessionState, kind: TermKind) -> list[str]:
    """The values of a term that has few enough to list."""
    match kind:
        case terms.TAG:
            counts = state.index.tag_counts()
            return sorted(counts, key=lambda name: (-counts[name], name.casefold()))
        case terms.LIST:
            return [each.name for each in state.profile.lists.values()]
        case terms.ON:
            return [*(source.name for source in state.availability.sources), ANY, OWNED]
        case terms.MOOD:
            return list(all_moods())
        case terms.FAME:
            return list(FAME_BANDS)
        case terms.GENRE:
            return list(SHOWN_GENRES)
        case terms.MOVEMENT:
            return list(read_table("movements"))
        case terms.WON:
            return ["oscar", "any"]
    return [kind.fixed_value] if kind.fixed_value else []


def _best_known_names(state: SessionState, labels: Labels, typed: str) -> list[str]:
    fact_index, numbers = state.library.fact_index, np.unique(labels.names.having(typed, whole=False))
    scores = labels.by_label.lengths(numbers).astype(np.float32)
    if labels.names is fact_index.people:
        scores = np.log1p(scores) * (fact_index.renown[numbers] + 1e-6)
    return [labels.names[number] for number in numbers[best_of(scores, np.flatnonzero(scores), _MOST)].tolist()]
