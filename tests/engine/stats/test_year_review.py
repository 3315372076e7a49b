"""A year in review, in its three forms."""

import io
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from engine.errors import FileInTheWayError, MatineeError
from engine.library.credits import MOVIELENS_CREDIT, WIKIDATA_CREDIT
from engine.markup.emphasis import EmphasisSpan, split_emphasis
from engine.stats.year_review.card import SIZE, card
from engine.stats.year_review.contents import Highlight, ListedFilm, LoggedFilm, TopList, TopListItem
from engine.stats.year_review.lettering import BOLD, Typeface, legible
from engine.stats.year_review.markdown import markdown
from engine.stats.year_review.page import page


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def rendered(summary):
    return MarkdownIt().enable(["strikethrough", "table"]).render(markdown(summary))


def with_user_text(summary, text, note=""):
    """The summary with `text` in every place where text from a diary can appear."""
    return replace(
        summary,
        name=text,
        favourites=[ListedFilm(text, 2000, (text,), 4, None)],
        rankings=[TopList("directors", "Directors", [TopListItem(text, 2, 4)], 0, 0)],
        moments=[Highlight("First film", text, "1 March")],
        entries=[LoggedFilm("2024-03-01", text, None, None, False, note)],
    )


def test_it_summarises_the_chosen_year_only(diary):
    summary = diary.stats.year_summary(2024)
    assert [each.title for each in summary.favourites] == ["Heat", "The Sixth Sense", "Muriel's Wedding"]
    assert Highlight("Longest streak", "2 days", "1 March to 2 March") in summary.moments
    for text in (markdown(summary), page(summary)):
        assert "Toni Collette" in text
        assert "In the Mood for Love" not in text
        assert MOVIELENS_CREDIT in text
        assert WIKIDATA_CREDIT in text
    assert Parsed(page(summary)).addresses == ["data:,"]


@pytest.mark.parametrize("form", [markdown, page])
def test_notes_stay_out_unless_asked_for(diary, form):
    assert "private" not in form(diary.stats.year_summary(2023)) + repr(diary.stats.year_summary(2023))
    assert "A private thought" in form(diary.stats.year_summary(2023, notes=True))


@given(st.text("ab1 .<>&;*_[]()!#`~|\\-+=:/\"'", min_size=1, max_size=12).map(str.strip).filter(bool))
@example("<script>alert(1)</script>")
@example("![x](http://example.invalid/x.png)")
@example("1. *batteries not included")
def test_titles_and_notes_are_escaped(diary, text):
    summary = diary.stats.year_summary(2024)
    # Only a note may have emphasis.
    note = text if split_emphasis(EmphasisSpan(text)) == [EmphasisSpan(text)] else "plain"
    for form in (rendered, page):
        plain, parsed = (
            Parsed(form(with_user_text(summary, "QQ", "NN"))),
            Parsed(form(with_user_text(summary, text, note))),
        )
        assert parsed.tags == plain.tags
        assert parsed.text == plain.text.replace("QQ", text).replace("NN", note)


def test_a_card_draws_most_scripts_and_transliterates_the_rest():
    for title in (
        "千と千尋の神隠し",
        "기생충",
        "霸王别姬",
        "花樣年華",
        "Сталкер",
        "Κυνόδοντας",
        "Mùi đu đủ xanh",
        "8½",
    ):
        assert legible(title) == title
    assert legible("शोले 🎬").isascii()
    assert legible("Ame\u0301lie\n2") == "Amélie 2"
    title = Typeface(BOLD, 64, "#fff")
    assert 900 < title.width(title.cut("千 long " * 500, 1000)) <= 1000


def test_nothing_on_a_card_reaches_its_margins(diary):
    summary = diary.stats.year_summary(2024)
    bare = replace(summary, favourites=[], rankings=[], mean=None, credits=[])
    cards = [Image.open(io.BytesIO(card(each))) for each in (bare, with_user_text(summary, "W千" * 250))]
    assert cards[0].size == SIZE
    for margin in ((0, 0, 150, SIZE[1]), (2000, 0, *SIZE)):
        assert cards[0].crop(margin).tobytes() == cards[1].crop(margin).tobytes()


def test_no_file_is_replaced_unasked(diary, tmp_path):
    path, stats = tmp_path / "post.MD", diary.stats
    for _ in range(2):
        stats.save_review(stats.year_summary(2023), path)
    with pytest.raises(FileInTheWayError):
        stats.save_review(stats.year_summary(2024), path)
    assert "2023 in film" in path.read_text("utf-8")
    stats.save_review(stats.year_summary(2024), path, overwrite=True)
    assert "2024 in film" in path.read_text("utf-8")


def test_what_cannot_be_written_is_explained(diary, tmp_path):
    (tmp_path / "folder.md").mkdir()
    for name, cause in {"card.jpg": "end in .png", "folder.md": "is a folder", "no/post.md": "Could not write"}.items():
        with pytest.raises(MatineeError, match=cause):
            diary.stats.save_review(diary.stats.year_summary(2024), tmp_path / name)
    with pytest.raises(MatineeError, match="Try 2023, 2024"):
        diary.stats.year_summary(2020)
