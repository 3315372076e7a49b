import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.playing.progress import Position, Progress, Stretch, read_stretches

PARTS = {"a": 60, "b": 40}


def played(*stretches, parts=("a",), lengths=None):
    progress = Progress(parts)
    for path, start, stop in stretches:
        progress.add(Stretch(path, (lengths or {}).get(path, 100), start, stop, time=1))
    return progress


@pytest.mark.parametrize(
    ("spans", "is_finished", "resume_at"),
    [
        ([(0, 91)], True, None),
        ([(0, 30), (45, 96)], True, None),
        ([(0, 85)], False, 85),
        ([(0, 40), (97, 100)], False, 40),
        ([(50, 100)], False, 0),
        ([(80, 100)] * 9, False, 0),
        ([(95, 100), (0, 80)], False, 80),
        ([(50, 100), (0, 45)], True, None),
    ],
)
def test_when_a_film_is_finished_and_where_it_resumes(spans, is_finished, resume_at):
    progress = played(*(("a", *span) for span in spans))
    assert bool(progress.finished_at) == is_finished
    assert is_finished or progress.resume_at == Position(0, resume_at)


def test_every_part_must_be_played():
    def two_parts(*stretches):
        return played(*stretches, parts=tuple(PARTS), lengths=PARTS)

    assert not two_parts(("a", 0, 60)).finished_at
    assert two_parts(("a", 0, 60)).share == 0.5
    assert not two_parts(("b", 0, 40)).finished_at
    assert two_parts(("b", 0, 40)).resume_at == Position(0, 0)
    assert two_parts(("a", 0, 60), ("b", 0, 10)).resume_at == Position(1, 10)
    assert two_parts(("a", 0, 60), ("b", 0, 31)).finished_at


def test_a_discs_short_extra_is_not_the_film():
    progress = played(("a", 0, 1))
    progress.add(Stretch("a", 5, 0, 5, time=2))
    assert not progress.finished_at


def test_another_file_in_the_same_window_does_not_count():
    assert played(("other", 0, 100)).played == 0


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)).map(sorted)))
def test_each_second_counts_once(spans):
    seconds = {second for start, stop in spans for second in range(start, stop)}
    progress = played(*(("a", *span) for span in spans))
    assert progress.played == len(seconds)
    assert len(seconds) >= 80 if progress.finished_at else len(seconds) < 90


def test_a_line_that_was_cut_short_is_passed_over():
    whole = b'\n{"path": "caf\xc3\xa9", "length": 9, "start": 0, "stop": 1, "time": 5}'
    assert read_stretches(whole[:30] + whole + b"\n\0\0\n[]") == [Stretch("café", 9, 0, 1, 5)]
