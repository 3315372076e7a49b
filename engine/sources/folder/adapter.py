"""The adapter for a folder of video files. It never writes to the folder."""

from dataclasses import dataclass
from pathlib import Path

from engine.catalogue.film import Film
from engine.catalogue.titles import split_closing_year
from engine.errors import MatineeError
from engine.sources.adapter import Item, Listing, ListRequest


@dataclass(frozen=True)
class Folder:
    path: str

    @property
    def location(self) -> str:
        return self.path

    @property
    def suggested_name(self) -> str:
        return Path(self.path).name

    def list_items(self, request: ListRequest) -> Listing:
        root = Path(self.path)
        if not root.is_dir():
            raise MatineeError(f"There is no folder at {root}. If it is on a drive, connect that.")
        videos = [path for path in root.rglob("*") if path.suffix in (".mkv", ".mp4", ".avi")]
        return Listing([Item(str(path), Film(*split_closing_year(path.stem)), (str(path),)) for path in videos])
