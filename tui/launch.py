"""Opening the app from the command."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from engine.errors import MatineeError
from engine.home import Home
from engine.text import printable


@contextmanager
def _asking_about_pictures() -> Iterator[None]:
    """textual-image asks the terminal what it can draw, which must be before the app has it. Most never answer."""
    asking = threading.Thread(target=import_module, args=("textual_image.widget",))
    asking.start()
    try:
        yield
    finally:
        asking.join()


def launch(profile: str | None = None) -> int:
    """Returns the exit status."""
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise MatineeError("The app needs a terminal. `matinee --help` lists the commands.")
        # Textual waits this many milliseconds to tell Esc from the start of a sequence, and loses an Esc
        # that another key follows sooner.
        os.environ.setdefault("ESCDELAY", "30")
        # At Textual's usual 60 frames a second, a key waits longer for its frame than for its work.
        os.environ.setdefault("TEXTUAL_FPS", "1000")
        home = Home()
        with _asking_about_pictures() if home.posters.is_dir() else nullcontext():
            from engine.session.app_context import AppContext

            context = AppContext(home, profile)
        from tui.app import MatineeApp
        from tui.runtime import escape_key

        escape_key.take_promptly()
        app = MatineeApp(context)
        failure = app.run()
        for warning in app.context.take_warnings():
            sys.stderr.write(f"{printable(warning)}\n")
        if failure:
            raise MatineeError(failure)
    except MatineeError as error:
        sys.stderr.write(f"Error: {printable(str(error))}\n")
        return 1
    except KeyboardInterrupt:
        return 130
    return app.return_code or 0
