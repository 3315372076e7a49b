"""Opening the app from the command."""

import os
import sys

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.roster import Roster
from engine.text import printable


def launch(profile: str | None = None) -> int:
    """Returns the exit status."""
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise MatineeError("The app needs a terminal. `matinee --help` lists the commands.")
        home = Home()
        opened = Roster(home).open(profile)
        # Textual waits this many milliseconds to tell Esc from the start of a sequence, and loses an Esc
        # that another key follows sooner.
        os.environ.setdefault("ESCDELAY", "30")
        # A rating is two paints, its stars and then its list, and the second waits for the next frame.
        os.environ.setdefault("TEXTUAL_FPS", "240")
        from tui.app import MatineeApp

        app = MatineeApp(home, opened)
        if failure := app.run():
            raise MatineeError(failure)
    except MatineeError as error:
        sys.stderr.write(f"Error: {printable(str(error))}\n")
        return 1
    except KeyboardInterrupt:
        return 130
    return app.return_code or 0
