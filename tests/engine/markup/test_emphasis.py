import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.markup.reviews import as_text, editable_note, emphasised_note, note_to_store
from engine.profiles.viewing import Viewing


def shown(note, source=None):
    kinds = {(False, False): "{}", (True, False): "i[{}]", (False, True): "b[{}]", (True, True): "bi[{}]"}
    return "".join(
        kinds[each.italic, each.bold].format(each.text) for each in emphasised_note(Viewing(note=note, source=source))
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a *slow*, _long_ and **loud** ***film***", "a i[slow], i[long] and b[loud] bi[film]"),
        ("**a *b* c**", "b[a ]bi[b]b[ c]"),
        *(
            (each, each)
            for each in ("f*ck this sh*t", "2 * 3 * 4", "*** of *****", "a_b_c", "*a\nb*", "x.org/_a_", "<i>a</i>")
        ),
    ],
)
def test_typed_emphasis(typed, meant):
    assert shown(typed) == meant


def test_a_review_keeps_its_emphasis_through_an_edit():
    review = Viewing(note="<p><em>Heat </em>is <b>loud</b> &amp; <i>un</i>real</p><p>Two</p>", source="Letterboxd")
    assert shown(review.note, review.source) == "i[Heat ]is b[loud] & i[un]real\n\nTwo"
    assert editable_note(review) == "*Heat* is **loud** & unreal\n\nTwo"
    assert note_to_store(review, editable_note(review)) == "<i>Heat</i> is <b>loud</b> &amp; unreal\n\nTwo"


@given(st.lists(st.sampled_from(["*", "**", "_", "a", "é", " ", "\n", "<i>", "&"])).map("".join))
def test_emphasis_removes_only_its_marks(typed):
    text = "".join(each.text for each in emphasised_note(Viewing(note=typed)))
    assert text.replace("*", "").replace("_", "") == typed.replace("*", "").replace("_", "")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One</p>\n<p>Two<br/>three</p>", "One\n\nTwo\nthree"),
        ("He said <blockquote>no</blockquote> twice", "He said\n\nno\n\ntwice"),
        ("I <3 it <Spoiler> 1 < 2 & R&D", "I <3 it <Spoiler> 1 < 2 & R&D"),
        ("<![x] <script>a", "<![x] <script>a"),
        ("<b>Heat</b> <any other film", "Heat <any other film"),
        ("What <?! <i>Really</i>", "What <?! Really"),
    ],
)
def test_only_markup_is_taken_out_of_a_review(markup, text):
    assert as_text(markup) == text
