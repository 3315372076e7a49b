"""A note's paragraphs and emphasis, as inks."""

from engine.markup.reviews import emphasised_note
from engine.profiles.records import Viewing
from tui.model.styled_text import Ink, Piece

_BY_ITALIC_AND_BOLD = {
    (False, False): Ink.PLAIN,
    (True, False): Ink.ITALIC,
    (False, True): Ink.STRONG,
    (True, True): Ink.STRONG_ITALIC,
}


def inked_note(viewing: Viewing) -> list[Piece]:
    """Its line breaks are in the pieces' text."""
    return [Piece(each.text, _BY_ITALIC_AND_BOLD[each.italic, each.bold]) for each in emphasised_note(viewing)]
