import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.sources.availability import Availability
from engine.sources.folder.adapter import Folder
from engine.sources.manager import SourceManager
from engine.sources.store import NOT_A_FILM, SourceStore
from tests.support import write_movielens

OTHER_FILMS = (
    (7, "Psycho (1960)", "Horror", 54215),
    (8, "Conclave (2024)", "Drama", 20215234),
    (9, "Heat (1995)", "Crime", 113277),
)


def correct(context, source, file, film):
    context.sources.correct(source, context.session.source_contents(source).entry_at(file), film)
    context.refresh_profiles()


def available(library, home):
    availability = Availability(SourceStore(home.sources), library)
    return sorted(library.catalogue.film(row).label for row in availability.mask(*availability.sources).nonzero()[0])


def test_corrections_last_across_rescans_and_libraries(context, add_folder, starter, tmp_path):
    home, nas = context.home, add_folder("Psycho.avi", "Heat (1995).mkv", "Conclave (2024).mkv", "Fargo (1996).mkv")
    assert available(starter.library, home) == ["Fargo (1996)", "Heat (1995)"]
    correct(context, nas, "psycho", context.session.film_named("Psycho 1960"))
    correct(context, nas, "heat", NOT_A_FILM)
    (tmp_path / "nas/Psycho.nfo").write_text("imdb.com/title/tt0155975")
    context.sources.refresh(nas)
    assert available(starter.library, home) == ["Fargo (1996)", "Psycho (1960)"]

    other = ActiveLibrary(home).open_dataset(write_movielens(tmp_path / "other", OTHER_FILMS), lambda *_: None)
    assert available(other, home) == ["Psycho (1960)"]
    SourceManager(home, other).match_to_library(nas)
    assert available(other, home) == ["Conclave (2024)", "Psycho (1960)"]
    assert not Availability(SourceStore(home.sources), other).appeared_after(nas, 0).any()

    correct(context, nas, "heat", None)
    assert available(starter.library, home) == ["Fargo (1996)", "Heat (1995)", "Psycho (1960)"]


def test_a_correction_made_during_a_refresh_is_kept(context, add_folder, starter, tmp_path):
    nas = add_folder("Heat (1995).mkv")
    (tmp_path / "nas/Heat (1995).nfo").touch()
    context.sources.refresh(nas, lambda step, done: correct(context, nas, "heat", NOT_A_FILM))
    assert available(starter.library, context.home) == []


def test_a_file_can_be_corrected_to_an_own_film(context, add_folder):
    nas, wedding = add_folder("MVI_0042.MOV"), Film("Our Wedding", 2019)
    correct(context, nas, "0042", wedding)
    assert context.session.availability.names(wedding) == ("nas",)


def test_names_are_unique_and_a_folder_is_added_once(context, add_folder, tmp_path):
    sources, nas = context.sources, add_folder()
    assert sources.add("folder", Folder(str(tmp_path / "other/NAS"))).name == "nas-2"
    assert sources.add("folder", Folder(str(tmp_path / "Any"))).name == "any-2"
    with pytest.raises(MatineeError, match="already a source, called “nas”"):
        sources.add("folder", nas.adapter)
    for name, cause in {
        "NAS-2": "already",
        " ": "needs a name",
        "owned": "several sources",
        "x" * 41: "longer",
    }.items():
        with pytest.raises(MatineeError, match=cause):
            sources.rename(nas, name)


def test_a_source_removed_during_its_refresh_stays_removed(context, add_folder):
    nas = add_folder("Heat (1995).mkv")
    with pytest.raises(MatineeError, match="has been removed"):
        context.sources.refresh(nas, lambda step, done: context.sources.remove(nas))
    assert context.sources.all() == []


@pytest.mark.parametrize("intact_bytes", [0, 8192])
def test_a_damaged_store_does_not_stop_the_diary(context, add_folder, intact_bytes):
    add_folder("Heat (1995).mkv")
    path = context.home.sources
    path.write_bytes(path.read_bytes()[:intact_bytes].ljust(path.stat().st_size, b"x"))
    context.refresh_profiles()
    assert context.session.availability.names(context.session.film_named("Heat 1995")) == ()
    with pytest.raises(MatineeError, match="delete it and add the sources again"):
        context.sources.all()
