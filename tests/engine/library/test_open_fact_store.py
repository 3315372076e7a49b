from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engine.catalogue.film import Film
from engine.library.fact_store import FactStore, OpenFactStore
from engine.library.facts import Facts
from engine.state.facts_cache import FactsCache
from tests.support import moves_an_open_file

HEAT = Film("Heat", imdb=113277)


@moves_an_open_file
def test_a_screen_follows_facts_that_arrive_and_a_store_that_is_replaced(tmp_path):
    store, kept_open = FactStore(tmp_path / "facts"), OpenFactStore(tmp_path / "facts")
    known = FactsCache(kept_open)
    for synopsis, is_replaced in (("A heist.", False), ("Two men.", False), ("A diner.", True)):
        if is_replaced:
            store.remove()
        store.merge([Facts(HEAT.imdb, synopsis=synopsis)])
        known.refresh()
        assert known.of([HEAT])[0].synopsis == synopsis
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(kept_open.get, HEAT.imdb).result().synopsis == "A diner."
    kept_open.close()
    assert store.get(HEAT.imdb).synopsis == "A diner."


def test_the_file_is_closed_once_nothing_is_read(tmp_path):
    kept_open, log = OpenFactStore(tmp_path / "facts"), Path(f"{tmp_path}/facts-wal")
    kept_open.merge([Facts(HEAT.imdb, synopsis="A heist.")])
    kept_open.get(HEAT.imdb)
    kept_open.close_if_idle()
    assert log.exists()
    kept_open.close_if_idle()
    assert not log.exists()
