"""The grammar of fine cluster names: which words can be combined, in what order and in what form."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from engine.catalogue.stems import label_key
from engine.recommend.asking.countries import COUNTRIES_OF

# The tags that may appear in a name. Every tag affects the clustering, but most make poor names: nobody says "mentor
# films". In each entry, the first form is displayed and the others are its synonyms.
_MOODS = """
    slow, slow paced, slow burn, meditative, contemplative; quirky, offbeat, off-beat comedy, quirky comedy;
    surreal, surrealism, dreamlike; weird, bizarre, strange; bleak, downbeat, depressing, grim; dark; gritty;
    melancholy, melancholic, bittersweet; feel-good, heartwarming, feel-good romance; inspiring, inspirational;
    creepy, eerie; tense, suspenseful; violent, brutal; gory, gore, gruesome; stylish, stylized; atmospheric;
    witty; silly, goofy, silly fun; raunchy, crude humor, raunchy comedy; campy, camp;
    whimsical; cerebral, philosophical, thought-provoking; mind-bending, mindfuck; twisty, twist ending, plot twist;
    erotic, erotic movie; gothic; psychological; disturbing; absurd, absurdist
"""
_SUBJECTS = """
    indie, independent; cult, cult classic;
    arthouse, art house; slasher, slasher horror; zombie, zombie horror; vampire, vampire horror; werewolf;
    ghost, ghost story; haunted house; supernatural; monster; kaiju, giant monster; found footage; giallo;
    serial killer; gangster, mafia, organized crime, mob; heist; spy, espionage; cop, police, cop drama; detective;
    courtroom, legal drama; prison; revenge, vengeance; conspiracy; political, politics; neo-noir; survival; disaster;
    superhero; comic book, based on a comic; martial arts; kung fu; samurai; wuxia; swashbuckler; pirate;
    sword and sorcery, sword & sorcery; fairy tale; space, space travel, space sci-fi; space opera; alien; robot;
    time travel; dystopian, dystopia, dystopian sci-fi; post-apocalyptic; cyberpunk; spaghetti western;
    WWII, world war ii; WWI, world war i; Vietnam War; Holocaust; Cold War; historical, history; period drama;
    costume drama; biopic, biography, biographical; true-story, true story, based on a true story, docudrama;
    teen, teenager, teen movie; high school; college; coming-of-age; road movie, road, road trip; wedding;
    Christmas; sports, sport; boxing; baseball; music, musician; rock and roll, rock; dance, dancing; concert;
    stand-up, stand-up comedy; parody, spoof; satire, satirical; slapstick; screwball comedy, screwball;
    dark comedy, black comedy; mockumentary; stoner comedy, stoner; buddy; LGBT, LGBT-related, LGBTQ-related, gay,
    lesbian, queer; blaxploitation; exploitation; anime; Disney; Pixar; Marvel; stop-motion; computer animation;
    cartoon; animal, talking animals; nature; religious, religion; silent; black-and-white; Shakespeare; melodrama
"""


def _display_forms(entries: str) -> dict[str, str]:
    lists = ([label.strip() for label in entry.split(",")] for entry in entries.split(";"))
    return {label_key(label): labels[0] for labels in lists for label in labels}


# Keyed by `label_key`.
MOODS, SUBJECTS = _display_forms(_MOODS), _display_forms(_SUBJECTS)


class WordRole(IntEnum):
    """The roles of words in a name, in the order in which they appear."""

    ACCLAIM = 0
    MOOD = 1
    ERA = 2
    ORIGIN = 3
    THEME = 4
    GENRE = 5
    HIDDEN = 6  # a tag that affects the clustering but never appears in a name


class NameWord(NamedTuple):
    role: WordRole
    text: str


# Of two genres, the one that is later here is the noun: "crime comedies", never "comedy crimes".
_GENRE_ORDER = """animation children romance fantasy sci-fi crime war action horror mystery film-noir adventure musical
western thriller comedy drama documentary""".split()  # noqa: SIM905
_BEFORE_A_NOUN = {"animation": "animated", "children": "family", "romance": "romantic", "film-noir": "noir"}
_AS_A_NOUN = {"animation": "animation", "children": "family films", "film-noir": "film noir"}
_NOT_AFTER_A_THEME = ("crime", "war", "children")
_NEVER_COMBINED = (("drama", "thriller"), ("drama", "western"), ("drama", "film-noir"))
_COUNT_NOUN = re.compile(
    r"\b(adventure|biography|biopic|caper|cartoon|comedy|(?:docu|melo)?drama|(?:d|m)ocumentary|epic|farce|fairy tale"
    r"|movie|musical|mystery|opera|parody|procedural|romance|satire|short|slasher|spoof|swashbuckler|thriller|tragedy|western"
    r"|whodunn?it)$"
)
_MASS_NOUN = re.compile(r"\b(action|animation|anime|arthouse|fantasy|fiction|horror|noir|sci-fi|slapstick|stand-up)$")
_BROAD = {label_key(form): name for name in _GENRE_ORDER for form in (name, _BEFORE_A_NOUN.get(name, name))}
_BROAD |= {"sciencefiction": "sci-fi", "classicalwestern": "western", "family": "children"}
# Wikidata has genres such as "Film Based on a Novel", which are too long for a name.
_SHORT_PHRASE = re.compile(r"(?!.*\b(?:of|on|about|with)\b)[a-z]+(?:[ -][a-z]+){0,2}")

_DEMONYMS = {countries[0]: word.title() for word, countries in reversed(COUNTRIES_OF.items()) if len(countries) == 1}
_DEMONYMS |= {"Hong Kong": "Hong Kong", "West Germany": "German", "New Zealand": "New Zealand"}
_EUROPE = """French German Italian Spanish Portuguese Dutch Belgian Swiss Austrian Swedish Danish Norwegian Finnish
Icelandic Polish Czech Hungarian Romanian Greek Russian Soviet Ukrainian"""
REGIONS = {
    "Asian": {_DEMONYMS[country] for country in COUNTRIES_OF["asian"]},
    "Nordic": {_DEMONYMS[country] for country in COUNTRIES_OF["nordic"]},
    "Latin American": {"Mexican", "Brazilian", "Argentine", "Chilean", "Colombian", "Cuban"},
    "European": set(_EUROPE.split()),
}
# Most films are American, so the word is never used in a name.
USUAL_ORIGIN = "American"
ENGLISH_SPEAKING = {USUAL_ORIGIN, "British", "Irish", "Canadian", "Australian", "New Zealand"}
FOREIGN = "foreign"


def origin_of(label: str) -> str:
    """The adjective for a country, or for a tag such as "japan" or "bollywood". Empty for anything else."""
    countries = COUNTRIES_OF.get(label, ())
    return _DEMONYMS.get(countries[0] if len(countries) == 1 else label.title(), "")


def word_for(label: str, *, is_genre: bool) -> NameWord:
    """The word for a tag, or for a genre from the facts, which is trusted more."""
    text = re.sub(r" (film|movie|cinema)s?$", "", label.lower())
    key = label_key(text)
    if key in _BROAD:
        return NameWord(WordRole.GENRE, _BROAD[key]) if is_genre else NameWord(WordRole.HIDDEN, key)
    for role, display_forms in ((WordRole.MOOD, MOODS), (WordRole.THEME, SUBJECTS)):
        if key in display_forms:
            return NameWord(role, display_forms[key])
    return (
        NameWord(WordRole.THEME, text) if is_genre and _SHORT_PHRASE.fullmatch(text) else NameWord(WordRole.HIDDEN, key)
    )


def go_together(one: NameWord, other: NameWord) -> bool:
    first, second = sorted((one, other))
    if first.role == second.role:
        return first.role is WordRole.GENRE and first != second and (first.text, second.text) not in _NEVER_COMBINED
    if first.role is WordRole.ORIGIN and second.text == "anime":
        return False
    if first.role is WordRole.THEME and (_noun(first.text) or second.text in _NOT_AFTER_A_THEME):
        return False
    forms = (first.text, second.text, _BEFORE_A_NOUN.get(second.text, second.text))
    return forms[0][:5] not in forms[1] and not any(form[:5] in first.text for form in forms[1:])


def name_text(words: Sequence[NameWord]) -> str:
    *first, last = sorted(words, key=lambda word: (word.role, _place(word)))
    if last.role is WordRole.GENRE and last.text in _AS_A_NOUN:
        noun = _AS_A_NOUN[last.text]
    else:
        noun = _noun(last.text) or f"{last.text} films"
    name = " ".join([*(_BEFORE_A_NOUN.get(word.text, word.text) for word in first), noun])
    return name[0].upper() + name[1:]


def _place(word: NameWord) -> int:
    return _GENRE_ORDER.index(word.text) if word.role is WordRole.GENRE else 0


def _noun(text: str) -> str:
    """The plural noun for such films. Empty for a word that needs a noun after it."""
    if _COUNT_NOUN.search(text):
        return f"{text[:-1]}ies" if text.endswith("y") else f"{text}s"
    return text if _MASS_NOUN.search(text) else ""
