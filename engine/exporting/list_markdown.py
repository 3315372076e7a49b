"""Writing a list as Markdown. Names, titles and notes are escaped, so they are never read as markup."""

import re
from pathlib import Path

from engine.exporting.saving import save_file
from engine.home import expand_home, saving
from engine.markup.markdown_escape import escaped
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import FilmList
from engine.text import one_line, printable


def write(linked: LinkedProfile, film_list: FilmList) -> str:
    """Only the list's own text is included, and nothing else from the diary."""
    blocks = [f"# {escaped(one_line(film_list.name))}", *_paragraphs(film_list.description)]
    items = []
    for position, (number, note) in enumerate(film_list.items.items(), 1):
        marker = f"{position}. " if film_list.ranked else "- "
        label = escaped(one_line(linked.film(linked.profile.records[number]).label))
        item = "\n\n".join([label, *_paragraphs(note)])
        items.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), item))
    if items:
        blocks.append(("\n\n" if any(film_list.items.values()) else "\n").join(items))
    return "\n\n".join(blocks) + "\n"


def file_name(film_list: FilmList) -> str:
    return "-".join(["list", *re.findall(r"\w+", film_list.name.lower())])[:50] + ".md"


def save(linked: LinkedProfile, film_list: FilmList, path: Path, *, overwrite: bool) -> Path:
    """Write to a file, or into a folder, and return the file's path."""
    path = expand_home(path)
    with saving(path):
        if path.is_dir():
            path /= file_name(film_list)
    save_file(path, write(linked, film_list).encode(), overwrite=overwrite)
    return path


def _paragraphs(text: str) -> list[str]:
    """In Markdown, two spaces at the end of a line keep the line break."""
    found = re.split(r"\n\s*\n", printable(text).strip())
    return ["  \n".join(map(escaped, each.split("\n"))) for each in found if each]
