import os
import time
from pathlib import Path

import pytest

from engine.importing.batch import Answers
from engine.importing.detect.reader import read_history
from engine.importing.importer import import_batch
from engine.importing.tables.saved_answers import remembered
from tests.support import unsaved


@pytest.fixture
def me(starter):
    return unsaved(starter)


@pytest.fixture
def files():
    """Small made-up files whose very bytes matter."""
    return Path(__file__).parent / "files"


@pytest.fixture
def take(me, tmp_path):
    """Import as a session does, with the library and what the profile remembers. A name is a file to write first."""

    def take(path, text=None, *, into=me, **answers):
        path = tmp_path / path
        if text is not None:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        given = Answers()
        for option, choices in answers.items():
            for choice in choices if isinstance(choices, list | tuple) else [] if choices is None else [choices]:
                given = given.settled(option, choice)
        batch = read_history(path, given, into.library.catalogue, remembered(into.profile.db))
        return import_batch(into.linked, batch)

    return take


@pytest.fixture
def zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("needs a way to set the time zone")

    def move(name):
        monkeypatch.setitem(os.environ, "TZ", name)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()
