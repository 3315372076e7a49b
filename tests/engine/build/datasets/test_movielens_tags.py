import shutil

import numpy as np
import pytest

from engine.build.compiler.compile import compile_library
from engine.build.datasets.movielens_tags import read_themes
from engine.errors import MatineeError

HEADER = "userId,movieId,tag,timestamp\n"
TAGS = HEADER + "".join(
    f"{person},{film},{tag},1\n"
    for person, film, tag in [
        (1, 1, "Heists"), (2, 1, "heist"), (3, 1, "heist"), (3, 1, "HEIST"), (1, 1, "dark humour"), (2, 1, "Dark-Humor"),
        (1, 1, "los angeles"), (1, 1, "Al Pacino"), (1, 99, "lost film"), (1, 2, "NA"), (2, 2, '"space, deep"'),
        *((4, 1, label) for label in ("seen at the cinema", "DVD", "bd-r", "to watch", "Erlend's DVDs", "imdb top 250", "overrated", "toplist08", "for katie", "cant remember", "Tarantino is God", "didn't finish", "book was better", "love this movie")),
    ]
)  # fmt: skip


def test_tags_become_themes_from_a_folder_a_zip_and_an_old_library(small_edition, tmp_path):
    (small_edition / "tags.csv").write_text(TAGS)
    zipped = tmp_path / shutil.make_archive(tmp_path / "small", "zip", small_edition)
    for number, source in enumerate((small_edition, zipped, tmp_path / "library0")):
        themes = compile_library(source, tmp_path / f"library{number}", preview=True).fact_index.themes
        assert themes.of(0) == ("heist", "dark humour", "los angeles")
        assert themes.of(1) == ("na", "space, deep")
        weights = themes.by_film.weights[themes.by_film.at(0)]
        assert 1 >= weights[0] > weights[1] > weights[2] > 0


def test_a_theme_may_share_a_word_with_a_personal_remark():
    labels = ["god", "greek god", "hot air balloon", "protagonist is painter"]
    text = HEADER + "".join(f"1,1,{label},1\n" for label in labels)
    assert sorted(read_themes(text, "tags.csv", np.arange(3)).names.tolist()) == labels


def test_in_a_large_community_one_persons_label_is_not_a_theme():
    rows = [f"{person},1,heist,1" for person in range(2000)] + [f"7,{film},attic shelf,1" for film in range(1, 50)]
    assert read_themes(HEADER + "\n".join(rows), "tags.csv", np.arange(1, 50)).names.tolist() == ["heist"]


@pytest.mark.parametrize("text", ["", HEADER, HEADER + "1,1,dvd,1\n"])
def test_without_tags_there_are_no_themes(text):
    assert not len(read_themes(text, "tags.csv", np.arange(3)).rows)


def test_rows_above_the_header_are_skipped():
    text = "sep=;\nMy tags\n\nuserId;movieId;tag\n1;2;heist\n"
    assert read_themes(text, "tags.csv", np.arange(3)).names.tolist() == ["heist"]


def test_the_error_names_a_file_that_is_not_a_tags_file():
    with pytest.raises(MatineeError, match=r"tags\.csv has no header"):
        read_themes("a,b\n1,2\n", "tags.csv", np.arange(3))
