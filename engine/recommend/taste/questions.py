"""Which films to ask a newcomer about."""

import numpy as np

from engine.catalogue.traits import Array
from engine.recommend.taste.evidence import SEEN, Evidence
from engine.recommend.taste.tables import SPREAD

# Questions come from this many of the best-known films, for as long as those last.
WELL_KNOWN = 600
# With more well-known films than this ruled out, the cause is a filter and not "haven't seen".
MOST_SKIPPED = 80
# What having seen a film adds to the log weight of a panel member, if the person has, and if they have not.
BOTH_SAW, ONLY_THEY_SAW = 1.0, -0.5
PER_SPREAD, PER_REPETITION = 1.0, 1.0


def choose_questions(evidence: Evidence, allowed: Array, n: int) -> Array:
    """Core films that the person has probably seen, that divide opinion, and that are unlike those asked before."""
    tables = evidence.tables
    saw, is_open = tables.panel[0], allowed[tables.core]
    skipped = np.setdiff1d(np.flatnonzero(~is_open[:WELL_KNOWN]), evidence.places, assume_unique=True)
    if len(skipped) > MOST_SKIPPED:
        skipped = skipped[:0]
    seen = evidence.places[evidence.weights[SEEN, evidence.in_core] > 0]
    agreement = BOTH_SAW * saw[seen].sum(0) + ONLY_THEY_SAW * saw[skipped].sum(0)
    # Tempered, or after many answers one member would stand for the whole panel.
    members = np.exp((agreement - agreement.max()) / max(1, len(seen) / 10)).astype(np.float32)

    places = np.flatnonzero(is_open)[: max(n, WELL_KNOWN)]
    rows = tables.core[places]
    audiences = tables.audiences[rows]
    worth = np.log(saw[places] @ members / members.sum() + 0.01) + PER_SPREAD * tables.facts[rows, SPREAD]
    repetition = (audiences @ np.vstack([evidence.audiences, tables.audiences[tables.core[skipped]]]).T).max(
        1, initial=0
    )
    chosen = []
    for _ in range(min(n, len(rows))):
        chosen.append(pick := np.argmax(worth - PER_REPETITION * repetition**2))
        worth[pick] = -np.inf
        repetition = np.maximum(repetition, audiences @ audiences[pick])
    return np.asarray(rows[chosen])
