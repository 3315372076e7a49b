from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engine.catalogue.film import Film
from engine.library.fact_store import FactStore, OpenFactStore
from engine.library.facts import Facts
from engine.state.facts_cache import FactsCache

HEAT = Film("Heat", imdb=113277)


def test_a_screen_follows_facts_that_arrive_and_a_store_that_is_replaced(tmp_path):
    store, lingering = FactStore(tmp_path / "facts"), OpenFactStore(tmp_path / "facts")
    known = FactsCache(lingering)
    for synopsis, is_replaced in (("A heist.", False), ("Two men.", False), ("A diner.", True)):
        if is_replaced:
            store.remove()
        store.merge([Facts(HEAT.imdb, synopsis=synopsis)])
        known.follow()
        assert known.of([HEAT])[0].synopsis == synopsis
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(lingering.get, HEAT.imdb).result().synopsis == "A diner."
    lingering.close()
    assert store.get(HEAT.imdb).synopsis == "A diner."


def test_the_file_is_closed_once_nothing_is_read(tmp_path):
    lingering, log = OpenFactStore(tmp_path / "facts"), Path(f"{tmp_path}/facts-wal")
    lingering.merge([Facts(HEAT.imdb, synopsis="A heist.")])
    lingering.get(HEAT.imdb)
    lingering.close_if_idle()
    assert log.exists()
    lingering.close_if_idle()
    assert not log.exists()
