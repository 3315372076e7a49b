import shutil
from pathlib import Path

from engine.catalogue.film import Film


def test_without_sources_nothing_is_available_and_no_file_is_made(context):
    session = context.session
    assert session.availability.names(session.film_named("Heat 1995")) == ()
    assert context.sources.all() == []
    assert not context.home.sources.parent.exists()


def test_a_film_is_on_every_source_that_has_it(context, add_folder):
    version = context.session.version
    nas = add_folder("Heat (1995).mkv", "Fargo (1996).mkv")
    add_folder("Heat (1995).mp4", name="usb")
    session = context.session
    heat, fargo, available = session.film_named("Heat 1995"), session.film_named("Fargo 1996"), session.availability
    assert session.version != version
    assert (available.names(heat), available.names(fargo)) == (("nas", "usb"), ("nas",))
    assert set(available.mask(nas).nonzero()[0]) == {heat.row, fargo.row}
    assert [Path(copy.item.paths[0]).name for copy in available.copies(heat)] == ["Heat (1995).mkv", "Heat (1995).mp4"]


def test_an_own_film_is_available_by_its_title_and_year(context, add_folder):
    add_folder("Conclave (2024).mkv")
    available = context.session.availability
    assert [copy.source.name for copy in available.copies(Film("conclave", 2024))] == ["nas"]
    assert available.names(Film("Conclave", 2006)) == ()


def test_only_a_film_that_the_source_lacked_is_new(context, add_folder, tmp_path):
    nas = add_folder("Heat (1995).mkv")
    (tmp_path / "nas/Heat (1995).mkv").rename(tmp_path / "nas/Heat (1995).mp4")
    (tmp_path / "nas/Fargo (1996).mkv").touch()
    context.sources.refresh(nas)
    context.refresh_profiles()
    new = context.session.availability.appeared_after(nas, 0)
    assert list(new.nonzero()[0]) == [context.session.film_named("Fargo 1996").row]


def test_a_missing_folder_keeps_its_last_list(context, add_folder, tmp_path):
    nas = add_folder("Heat (1995).mkv")
    shutil.rmtree(tmp_path / "nas")
    failed = context.sources.refresh(nas)
    context.refresh_profiles()
    assert "no folder" in failed.error
    assert failed.refreshed_at == nas.refreshed_at
    assert context.session.availability.names(context.session.film_named("Heat 1995")) == ("nas",)
