import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The real data sets and exports, which may not be redistributed with the project."""
    folder = Path(os.environ.get("MATINEE_TEST_DATA", ROOT.parent / "shared")).absolute()
    if not (folder / "exports").is_dir():
        pytest.skip("needs the real data sets and exports: set MATINEE_TEST_DATA to their folder")
    return folder
