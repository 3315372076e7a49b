import pytest

from engine.sources.folder.adapter import Folder


@pytest.fixture
def add_folder(context, tmp_path):
    """Make a folder with these empty files, and add and refresh it as a source."""

    def add(*files, name="nas"):
        root = tmp_path / name
        root.mkdir(exist_ok=True)
        for file in files:
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).touch()
        source = context.sources.refresh(context.sources.add("folder", Folder(str(root))))
        context.refresh_profiles()
        return source

    return add
