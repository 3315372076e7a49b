"""Writing a year in review, and never over another file unasked."""

from pathlib import Path

from engine.errors import MatineeError, reading
from engine.home import replacing
from engine.stats.year_review.contents import YearSummary


class ReviewInTheWayError(MatineeError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is already there. Choose another name, or replace it with --force.")
        self.path = path


def save_review(review: YearSummary, path: Path, *, overwrite: bool = False) -> Path:
    path = path.expanduser()
    content = _written(review, path)
    with reading(path):
        if path.exists() and not path.is_file():
            raise MatineeError(f"{path} is a folder or a device. Name a file.")
        size = path.stat().st_size if path.exists() else 0
        if size and not overwrite and (size != len(content) or path.read_bytes() != content):
            raise ReviewInTheWayError(path)
    with replacing(path) as draft:
        draft.write_bytes(content)
    return path


def _written(review: YearSummary, path: Path) -> bytes:
    match path.suffix.lower():
        case ".png":
            from engine.stats.year_review.card import card

            return card(review)
        case ".html" | ".htm":
            from engine.stats.year_review.page import page

            return page(review).encode()
        case ".md" | ".markdown":
            from engine.stats.year_review.markdown import markdown

            return markdown(review).encode()
    raise MatineeError(f"The name “{path.name}” has to end in .png for a card, .html for a page or .md for Markdown.")
