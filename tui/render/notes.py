"""A note's paragraphs and emphasis, as styled text."""

from engine.markup.reviews import emphasised_note
from engine.profiles.viewing import Viewing
from tui.model.styled_text import TextSpan, TextStyle

_BY_ITALIC_AND_BOLD = {
    (False, False): TextStyle.PLAIN,
    (True, False): TextStyle.ITALIC,
    (False, True): TextStyle.STRONG,
    (True, True): TextStyle.STRONG_ITALIC,
}


def styled_note(viewing: Viewing) -> list[TextSpan]:
    """Line breaks stay in the text of the spans."""
    return [TextSpan(each.text, _BY_ITALIC_AND_BOLD[each.italic, each.bold]) for each in emphasised_note(viewing)]
