"""Which films to ask a newcomer about."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.combiner import WATCH, Combiner
from engine.recommend.taste.evidence import Evidence
from engine.recommend.taste.tables import FAME, SPREAD, best

CONSIDERED = 300
PER_WATCH, PER_SPREAD, PER_FAME, PER_REPETITION, POWER, PRE = 1.0, 1.0, 0.0, 1.0, 2, 0.5


def choose_questions(evidence: Evidence, combiner: Combiner, pool: Traits, n: int) -> Array:
    """Films the person has probably seen, on which people disagree, and unlike those already answered or chosen."""
    tables = evidence.tables
    if not len(pool):
        return pool.row
    fame = tables.facts[tables.entries(pool.row), FAME]
    films = pool.take(best(PRE * evidence.rough(pool) + fame, max(n, CONSIDERED)))
    facts, audiences = tables.facts[tables.entries(films.row)], tables.audiences_of(films)
    worth = (
        PER_WATCH * combiner.outputs(evidence.features(films))[:, WATCH]
        + PER_SPREAD * facts[:, SPREAD]
        + PER_FAME * facts[:, FAME]
    )
    repetition = (audiences @ evidence.audiences.T).max(1, initial=0)
    chosen = []
    for _ in range(min(n, len(films))):
        chosen.append(pick := int(np.argmax(worth - PER_REPETITION * repetition**POWER)))
        worth[pick] = -np.inf
        repetition = np.maximum(repetition, audiences @ audiences[pick])
    return np.asarray(films.row[chosen])
