"""The `matinee` command."""

import atexit
import gc
import os
import sys

lazy from tui.cli.root import matinee
lazy from tui.launch import launch


def main() -> None:
    # Start-up creates many objects and no garbage, so collecting then only costs time.
    gc.set_threshold(200_000)
    # Collecting at exit is wasted time too.
    atexit.register(gc.freeze)
    # Everyday matrix products are too small to gain from threads, and compiling starts its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With no arguments it opens the app, which should not wait for click and the commands to load.
    if len(sys.argv) == 1 and "_MATINEE_COMPLETE" not in os.environ:
        sys.exit(launch())
    # On Windows click would otherwise expand ~, $NAME and * in every argument, notes and titles included.
    matinee(prog_name="matinee", windows_expand_args=False)
