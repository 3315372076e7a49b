import pytest

from engine.profiles.store.database import connect
from tests.engine.sync.machines import Machine


def _unflushed(path):
    """These tests do not simulate power cuts, and waiting for the disk would take most of their time."""
    db = connect(path)
    db.execute("PRAGMA synchronous = OFF")
    return db


@pytest.fixture
def machine(starter, tmp_path, monkeypatch):
    """Makes a machine. They share one folder unless told otherwise."""
    monkeypatch.setattr("engine.home._flush", lambda handle: None)
    monkeypatch.setattr("engine.profiles.store.database.connect", _unflushed)
    made = []

    def make(library=starter.library, folder=tmp_path / "shared"):
        made.append(Machine(library, tmp_path / f"machine{len(made)}", folder))
        return made[-1]

    yield make
    for each in made:
        each.close()
