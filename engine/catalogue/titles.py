"""Parsing film titles, and normalising them for comparison."""

import re

lazy from anyascii import anyascii

ARTICLES = ("the", "a", "an")
FIRST_YEAR, LAST_YEAR = 1870, 2100

_MOVED_ARTICLE = re.compile(
    r"^(.+?), (The|An?|L'|L[aeo]s?|El|Il|Gli|I|O|Os|As|Une?|Un[ao]|D(?:ie|er|as|en|et|e)|Eine?|En|Ett|Het)((?::.*)?)$"
)
_CLOSING_YEAR = re.compile(r"\s*\(((?:1[89]|20)\d\d)(?:[-–]\d{0,4})?\)+(?:\s*\(V\))?\s*$")
_CLOSING_BRACKETS = re.compile(r"(?<=\S) \(((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"^a\.?k\.?a\.? ", re.IGNORECASE)
_TYPED_YEAR = re.compile(r"(?<=\S)(?:\s*[(\[](\d{4})[)\]]|,? +(\d{4}))$")
_SUBTITLE = re.compile(r": | [-–—] ")
# "Salò, or the 120 Days of Sodom" is two titles, and "Dead or Alive" is one.
_SECOND_TITLE = re.compile(r"(?:[,;:] or[,:]? | or[,:] | or (?=\(|the |how )|,? oder:? )(?=\S+ \S+ \S)", re.IGNORECASE)
_TWO_LANGUAGES = re.compile(r"([^/]+ [^/]+?) ?/ ?([^/]+ [^/]+)")
_MAKER = re.compile(r"(?!The |An? )(?:[A-Z][\w.]* ){1,2}[A-Z]\w+(?:['’]s|s['’]) (?=[A-Z0-9])")
_WORD = re.compile(r"[a-z0-9]+")
_COUNTING = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {
    word: str(number * step)
    for series, step in (
        (_COUNTING, 1),
        ("i ii iii iv v vi vii viii ix x", 1),
        ("ten twenty thirty forty fifty sixty", 10),
    )
    for number, word in enumerate(series.split(), 1)
}
# Words that are abbreviated or left out in some spellings of a title.
_SHORTENED = {"doctor": "dr", "drive": "dr", "mister": "mr", "saint": "st", "street": "st", "versus": "vs"}
_SMALL_WORDS = frozenset((*ARTICLES, "and", "plus", "of", "vs", "v", "movie", "3d"))
_FOREIGN_ARTICLES = ("le", "la", "les", "el", "los", "las", "il", "der", "das")
_BEFORE_A_NUMBER = ("part", "vol", "volume", "chapter", "episode", "no")
_INSTALMENT = re.compile(r"(?<=\w),? (?:(?:Part|Vol\.?|Volume|Chapter|Episode) \w+|\d{1,2}|[IVX]{1,4})$")
_ADVENTURE = re.compile(r"^(\S+ \S+) and the .*")


def read_movielens_title(text: str) -> tuple[str, int | None, tuple[str, ...]]:
    """Turn "Postman, The (Postino, Il) (1994)" into its title, its year and its other titles."""
    text, year = split_closing_year(text)
    others: list[str] = []
    while text.endswith(")") and (bracketed := _CLOSING_BRACKETS.search(text)):
        if text[: bracketed.start()].lower().endswith(" or"):
            break  # the brackets are part of the title
        others.insert(0, with_article_first(_ALSO_KNOWN_AS.sub("", bracketed[1])))
        text = text[: bracketed.start()]
    return with_article_first(text), year, tuple(others)


def split_closing_year(text: str) -> tuple[str, int | None]:
    """Take the year off "Heat (1995)". A number without brackets is part of the title."""
    dated = _CLOSING_YEAR.search(text := text.strip())
    return (text[: dated.start()], int(dated[1])) if dated and dated.start() else (text, None)


def with_article_first(title: str) -> str:
    """Put back an article that was moved to the end for sorting."""
    if ", " not in title or not (moved := _MOVED_ARTICLE.match(title)):
        return title
    rest, article, subtitle = moved.groups()
    return article + ("" if article.endswith("'") else " ") + rest + subtitle


def split_typed_year(text: str) -> tuple[str, int | None]:
    """Read "Heat (1995)" or "heat 1995". The caller decides whether "Blade Runner 2049" has a year."""
    text = text.strip()
    found = _TYPED_YEAR.search(text)
    year = int(found[1] or found[2]) if found else 0
    return (text[: found.start()], year) if found and FIRST_YEAR <= year <= LAST_YEAR else (text, None)


def words(text: str) -> list[str]:
    """Split text into lower-case ASCII words, without accents or punctuation."""
    plain = (text if text.isascii() else _in_ascii(text)).lower().replace("&", " and ").replace("'", "")
    # A title such as ★ has no letters, and still needs a key of its own.
    return _WORD.findall(plain) or [part.encode(errors="replace").hex() for part in text.split()]


def _in_ascii(text: str) -> str:
    return anyascii(text)


def title_key(title: str) -> str:
    """A key that is equal for titles that differ only in case, accents, spacing and punctuation."""
    return "".join(words(title))


def without_article(title_words: list[str]) -> list[str]:
    return title_words[1:] if len(title_words) > 1 and title_words[0] in ARTICLES else title_words


def bare_words(title: str) -> list[str]:
    """A title's words without a leading article, so that Heat and The Heat compare equal."""
    return without_article(words(title))


def respelled(title_words: list[str]) -> list[str]:
    """Normalise "Chapter Two", "Part II" and "2" to one form. A lone number is left, because Nine is not 9."""
    if len(title_words) < 2:
        return title_words
    plain = [_NUMBERS.get(word) or _SHORTENED.get(word, word) for word in title_words]
    ahead = zip(plain, [*plain[1:], ""], strict=True)
    return [word for at, (word, after) in enumerate(ahead) if not (at and word in _BEFORE_A_NUMBER and after.isdigit())]


def with_long_forms(plain: set[str]) -> set[str]:
    """These words, and every word that `respelled` turns into one of them."""
    return plain | {word for word, short in (_NUMBERS | _SHORTENED).items() if short in plain}


def main_words(title_words: list[str]) -> list[str]:
    """A title's significant words, so that "Man with a Movie Camera" equals "The Man with the Movie Camera"."""
    main = [word for word in respelled(without_article(title_words)) if word not in _SMALL_WORDS]
    if len(main) > 1 and main[0] in _FOREIGN_ARTICLES:
        main = main[1:]
    if len(main) > 2 and main[-1] == "1":
        main = main[:-1]  # "Part One" is added or dropped as plans for a sequel change
    return main or title_words


def joined_titles(title: str) -> list[str]:
    """Split a double title, such as "Dr. Strangelove or: How I Learned to …". Empty for a single title."""
    if len(titles := _SECOND_TITLE.split(title, 1)) > 1:
        return [each for each in titles if each.strip()]
    if "/" in title and (both := _TWO_LANGUAGES.fullmatch(title)):
        return list(both.groups())
    if title.endswith(")") and "  (" in title:
        first, _, others = read_movielens_title(" ".join(title.split()))
        return [first, *others]
    return []


def title_parts(title: str) -> list[str]:
    """Split a title at colons and dashes. Empty if it has none."""
    parts = _SUBTITLE.split(title)
    return [part for part in parts if part.strip()] if len(parts) > 1 else []


def without_maker(title: str) -> str:
    """Take the name off the front of "Monty Python's Life of Brian"."""
    maker = _MAKER.match(title) if "'" in title or "’" in title else None
    return title[maker.end() :] if maker else title


def is_instalment(text: str) -> bool:
    """Whether the text is only "Part II" or similar."""
    return bool(_INSTALMENT.fullmatch(f"x {text}", 1))


def series_key(title: str) -> str:
    """A key that is equal for titles that look like instalments of one series."""
    stem = _ADVENTURE.sub(r"\1", _INSTALMENT.sub("", _SUBTITLE.split(title, 1)[0]))
    return "".join(bare_words(stem))
