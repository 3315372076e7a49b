"""The size of a batch, and the estimate of the time left."""

import pytest

from engine.build.wikimedia.film_queue import FilmQueue
from engine.build.wikimedia.services import WIKIDATA, WIKIPEDIA


def seconds_to_empty(reply_seconds):
    """How long 1,000 leads take, if a reply of n leads takes `reply_seconds(n)` and a slow one costs a pause."""
    queue, total = FilmQueue(WIKIPEDIA, 20), 0
    queue.films = list(range(1000))
    while batch := queue.next_batch():
        reply = reply_seconds(len(batch))
        seconds = reply + WIKIPEDIA.pause_after_slow_reply * (reply > 1)
        queue.note_success(batch, seconds, reply)
        total += seconds
    return total


def test_quick_replies_keep_full_batches():
    assert seconds_to_empty(lambda leads: 0.6) == pytest.approx(50 * 0.6)


@pytest.mark.parametrize("each", [0.045, 0.07, 0.12])
def test_batches_shrink_until_replies_are_not_slow(each):
    with_full_batches = 50 * (0.2 + 20 * each + 5)
    assert seconds_to_empty(lambda leads: 0.2 + leads * each) < with_full_batches / 2


def test_full_batches_return_if_small_ones_are_slow_too():
    assert seconds_to_empty(lambda leads: 1.1) < 1.05 * 50 * 6.1


def test_the_estimate_follows_the_recent_rate_and_includes_a_pause():
    queue = FilmQueue(WIKIDATA, 200)
    assert (queue.seconds_for(1000), queue.seconds_for(0)) == (None, 0)
    for seconds, estimate in ((2, 10), (6, 30)):
        for _ in range(30):
            queue.note_success(range(200), seconds, seconds)
        assert queue.seconds_for(1000) == pytest.approx(estimate)
    queue.pause_left = 1000
    assert queue.seconds_for(1000) == pytest.approx(1030)
