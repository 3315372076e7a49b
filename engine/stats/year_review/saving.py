"""Writing a year in review, and never over another file unasked."""

from pathlib import Path

from engine.errors import MatineeError
from engine.exporting.saving import save_file
from engine.home import expand_home
from engine.stats.year_review.contents import YearSummary
lazy from engine.stats.year_review.card import card
lazy from engine.stats.year_review.markdown import markdown
lazy from engine.stats.year_review.page import page


def save_review(review: YearSummary, path: Path, *, overwrite: bool = False) -> Path:
    path = expand_home(path)
    save_file(path, _written(review, path), overwrite=overwrite)
    return path


def _written(review: YearSummary, path: Path) -> bytes:
    match path.suffix.lower():
        case ".png":
            return card(review)
        case ".html" | ".htm":
            return page(review).encode()
        case ".md" | ".markdown":
            return markdown(review).encode()
    raise MatineeError(f"The name “{path.name}” has to end in .png for a card, .html for a page or .md for Markdown.")
