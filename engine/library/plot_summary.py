"""Picks the sentence of a synopsis that describes the plot. Wikipedia's first sentence only says who made the film."""

import re

# A full stop after an initial or a title, as in "J. Lee" or "Dr. No", does not end a sentence.
_SENTENCE_END = re.compile(r"(?<=[^A-Z][.!?])(?<![DJMS]r\.)(?<!Mrs\.)(?<!St\.)\s+(?=[A-Z“\"])")
_ABOUT_THE_PLOT = re.compile(
    r"\b(?:follows|tells|story of|plot|depicts|concerns|revolves|cent(?:er|re)s|focuses|chronicles|is about)\b"
    r"|^(?:In the film|Set (?:in|during))\b"
)
_ABOUT_THE_PRODUCTION = re.compile(
    r"\b(?:film|filming|movie|directed|written|produc\w+|distribut\w+|development|stars|starring|cast|screenplay"
    r"|released|premiered|grossed|box.office|budget|critics|reviews|awards?|sequel|remake)\b",
    re.IGNORECASE,
)


def plot_summary(synopsis: str) -> str:
    """Returns an empty string if no sentence seems to describe the plot."""
    paragraphs = [_SENTENCE_END.split(paragraph) for paragraph in synopsis.splitlines() if paragraph]
    plot_sentences = (each for sentences in paragraphs for each in sentences if _ABOUT_THE_PLOT.search(each))
    openings = (first for first, *_ in paragraphs if not _ABOUT_THE_PRODUCTION.search(first))
    return next(plot_sentences, "") or next(openings, "")


def from_the_plot_on(synopsis: str) -> str:
    """The synopsis from its sentence about the plot to the end of that paragraph, or all of it if there is none."""
    summary = plot_summary(synopsis)
    return synopsis[synopsis.index(summary) :].splitlines()[0] if summary else synopsis
