"""Starting the app in a terminal."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from engine.errors import MatineeError
from engine.home import Home
from engine.text import printable
lazy from engine.session.app_context import AppContext
lazy from tui.app import MatineeApp
lazy from tui.runtime.textual_private import detect_image_support, use_quick_escape


def launch(profile: str | None = None) -> int:
    """Run the app until it quits, and return the exit status."""
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise MatineeError("The app needs a terminal. `matinee --help` lists the commands.")
        # Textual waits this many milliseconds to tell Esc from the start of an escape sequence. If another key
        # comes sooner, the Esc is lost.
        os.environ.setdefault("ESCDELAY", "30")
        # At Textual's usual 60 frames a second, waiting for the next frame takes longer than handling a key.
        os.environ.setdefault("TEXTUAL_FPS", "1000")
        home = Home()
        # Many terminals never answer questions about images, so the library is opened during the wait.
        # The lambda leaves Textual's import to the thread too.
        with ThreadPoolExecutor(1) as thread:
            detection = thread.submit(lambda: detect_image_support()) if home.posters.is_dir() else None
            context = AppContext(home, profile)
        use_quick_escape()
        app = MatineeApp(context, typed_ahead=detection.result() if detection else ())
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
