"""Times `data use` with several installed programs in turn, such as this version and the last release.

python tests/benchmarks/compile_speed.py DATASET PROGRAM PROGRAM... [--runs 3]
"""

import argparse
import os
import resource
import tempfile

import numpy as np
from terminal import with_its_children


def measure(program, dataset):
    """The seconds, the peak megabytes of all processes together, and the CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    # Without PYTHONPATH, each program runs its own code.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as home:
        seconds, peak = with_its_children([program, "data", "use", dataset], env | {"MATINEE_HOME": home})
    return seconds, peak, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset")
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    runs = [[measure(program, args.dataset) for program in args.programs] for _ in range(args.runs)]
    for program, (seconds, peak, cpu) in zip(args.programs, np.median(runs, 0), strict=True):
        print(f"{seconds:.1f} s, {peak:,.0f} MB, {cpu:.1f} s of CPU: {program}")
