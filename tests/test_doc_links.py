"""Every relative link in the docs leads to a file, and to a heading if it names one."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support import ROOT

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = sorted(ROOT.glob("*.md")) + MANUAL


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links_of(page):
    """The file and the anchor of each relative link and image."""
    for token in tokens_of(page):
        for child in token.children or ():
            address = child.attrs.get("href") or child.attrs.get("src")
            if address and not (url := urlsplit(address)).scheme:
                yield (page.parent / unquote(url.path)).resolve() if url.path else page, unquote(url.fragment)


def anchors_of(page):
    """GitHub makes an anchor from each heading: lower case, without punctuation, and with hyphens for spaces."""
    tokens = tokens_of(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page_of_the_manual():
    linked = {target for target, _ in links_of(ROOT / "README.md")}
    assert [page for page in MANUAL if page.resolve() not in linked] == []
