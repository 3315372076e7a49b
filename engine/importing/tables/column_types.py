"""Recognising what a column holds from its values alone."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice, pairwise

from engine.catalogue.titles import split_closing_year
from engine.dates import is_month_name, parse_datetime
from engine.errors import MatineeError
from engine.importing.batch import SkipKind
from engine.importing.mapping import Meaning
from engine.importing.tables.cell_values import YES
from engine.stars import number, read_score
from engine.text import plain_digits

_SAMPLE_SIZE, _MAX_STATUS_LENGTH, _WORDS_OF_PROSE = 60, 25, 9
_YEAR = re.compile(r"\(?(18[89]\d|19\d\d|20\d\d)(\.0)?\)?")
_SEEN = re.compile(
    r"\b(re-?)?(watch(ed)?|seen|saw|viewed|viewing)\b|\b(done|finished|completed?|loved|liked|hated)\b"
    r"|\b(yes|ticked|gesehen|gezien|vue?|vist[oa]|assistido)\b|[✓✔✅☑]"
)
_NOT_SEEN = re.compile(
    r"\b(no|n|not|never|false|0|nope|nein|non|nicht|pas|não|to|want|wanted|will|must|should|later|soon|next|maybe"
    r"|someday|un(seen|watched|ticked)|plan(s|ned|ning)?|plantowatch|backlog(ged)?|queued?|\w*list|todo|tbw|pending"
    r"|upcoming|schedul\w*|\w+n['’]t|à voir|pendiente|por ver|da vedere)\b|^watch$|[✗✘❌☐]"
)
# Words that can go with the ones above and still mean "not seen yet".
_ABOUT_WATCHING = re.compile(
    rf"{_NOT_SEEN.pattern}|\b(watch(ed)?|see|seen|view(ed)?|start(ed)?|done|yet|do|did|be|have|i|it|this|on|in|my|the|up|for|still"
    r"|noch|encore|gesehen|gezien|vue?s?|vist[oa]s?|assistidos?)\b"
)
_SENTENCE_END = re.compile("[。\\uff01]|[ぁ-ん]$")
_NO = ("no", "n", "false", "nein", "non", "нет", "✗", "✘", "❌", "☐")
_MEDIA = {
    SkipKind.TELEVISION: re.compile(r"television|tv|(tv)?((mini|limited)?s[eé]rie[sn]?|shows?|episodes?)|seasons?"),
    SkipKind.GAME: re.compile("(video|board)?games?"),
    SkipKind.PODCAST: re.compile("podcasts?"),
    SkipKind.OTHER_MEDIUM: re.compile("((audio)?book|novel|comic|album)s?|manga|music"),
}
# What people add to the title of a series: "S02E01", "Season 2", "(TV)" or the years that it ran.
TELEVISION = re.compile(
    r"\bS\d\d?(E\d{1,3}\b|$|(?= \())|(?<!open )\b(seasons?|series|staffel|saison|temporada|stagione) \d\d?\b"
    r"|(^|\()(tv( series| show)?|(mini-?)?series)(\)|$)|\(\d{4} ?[-–] ?(\d{4}|present)? ?\)",
    re.IGNORECASE,
)


def medium_of(key: str) -> SkipKind | None:
    """None for a film, and for any word that names no other medium."""
    return next((kind for kind, words in _MEDIA.items() if words.fullmatch(key)), None)


def meaning_of(status: str) -> Meaning | None:
    """What a status in lower case means, or None if that is unclear."""
    if status not in YES and _NOT_SEEN.search(status):
        # "Not a rewatch" and "not great" say no to something other than having seen it.
        has_other_words = re.search(r"[^\W\d]", _ABOUT_WATCHING.sub("", status))
        return None if has_other_words else Meaning.WATCHLIST
    if status in YES or _SEEN.search(status):
        return Meaning.REWATCHED if status.startswith(("rewatch", "re-watch")) else Meaning.WATCHED
    return None


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(plain_digits(text).strip()))


def is_month(text: str) -> bool:
    """Such as "March" or "Mar 2024"."""
    month, _, year = text.partition(" ")
    return is_month_name(month) and (not year or is_year(year))


def is_date(text: str) -> bool:
    """A bare number does not count here, though a column that is known to hold dates may have day numbers."""
    if not re.search(r"\d.*\D.*\d", text) or read_score(text):
        return False
    try:
        parse_datetime(text.partition("→")[0])
    except MatineeError:
        return False
    return True


def is_score(text: str) -> bool:
    score = read_score(text)
    return score is not None and score.points <= (score.out_of or 100)


def _is_remark(text: str) -> bool:
    """Whether it reads like a sentence. Chinese and Japanese have no capitals or spaces, so their endings decide."""
    return any(len(word) > 3 and word.islower() for word in text.split()[1:]) or bool(_SENTENCE_END.search(text))


class ColumnSample:
    """A column's first values. Each property says whether most of them are of that type."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = list(islice(values, _SAMPLE_SIZE))

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(value)) for value in self.values) > len(self.values)

    def any_are(self, test: Callable[[str], object]) -> bool:
        return any(map(test, self.values))

    @cached_property
    def years(self) -> bool:
        return self.mostly(is_year)

    @cached_property
    def dates(self) -> bool:
        return self.mostly(is_date)

    @cached_property
    def scores(self) -> bool:
        return self.mostly(is_score)

    @property
    def stars(self) -> bool:
        """Values such as ★★★ and 8/10, which can only be ratings. A percentage could be something else."""
        return self.mostly(lambda text: (score := read_score(text)) and score.out_of in (5, 10))

    @property
    def averages(self) -> bool:
        """Whether over a fifth are scores such as 8.3. People mostly give whole, half or quarter points."""
        uneven = [text for text in self.values if (score := read_score(text)) and score.points % 0.25]
        return 5 * len(uneven) > len(self.values)

    @property
    def counts_rows(self) -> bool:
        """Whether the values are row numbers."""
        numbers = [number(value) or 0 for value in self.values]
        return len(numbers) > 1 and numbers[0] <= 1 and all(one + 1 == other for one, other in pairwise(numbers))

    @property
    def imdb_ids(self) -> bool:
        return self.mostly(lambda text: re.search(r"\btt\d{7}", text))

    @property
    def statuses(self) -> bool:
        """Words about watching. A bare yes or no could be the answer to anything."""
        words = {value.lower() for value in self.values}
        mentions_watching = any(re.search("watch|seen|ticked|gesehen|vist[oa]", word) for word in words)
        return mentions_watching and self.mostly(
            lambda text: len(text) <= _MAX_STATUS_LENGTH and meaning_of(text.lower())
        )

    @property
    def ticks(self) -> bool:
        return self.mostly(lambda text: text.lower() in YES or text.lower() in _NO) and not self.scores

    @property
    def sentences(self) -> bool:
        """Comments, as opposed to names and titles, which have capitals, and categories, which repeat."""
        varied = 2 * len(set(self.values)) > len(self.values)
        return varied and self.words and self.mostly(_is_remark)

    @property
    def media(self) -> bool:
        films = ("film", "movie")
        words = self.mostly(lambda text: text.lower() in films or medium_of(text.lower().replace(" ", "")))
        return words and self.any_are(lambda text: text.lower() in films)

    @property
    def dated_titles(self) -> bool:
        return self.mostly(lambda text: split_closing_year(text)[1])

    @cached_property
    def words(self) -> bool:
        has_letters = self.mostly(lambda text: re.search(r"[^\W\d]", text) and "://" not in text)
        return has_letters and not (self.dates or self.scores or self.imdb_ids)

    @property
    def prose(self) -> bool:
        return self.mostly(lambda text: len(text.split()) >= _WORDS_OF_PROSE)


def is_episode(cell: str) -> bool:
    """Some programs write 0 for a film's season and episode."""
    return bool(re.search("[1-9]", cell))
