import threading

from engine.home import replacing


def test_a_file_is_replaced_although_another_program_has_it_open_for_a_moment(tmp_path):
    path = tmp_path / "diary.json"
    path.write_text("old")
    with replacing(path) as draft:
        draft.write_text("new")
        scanner = threading.Timer(0.1, path.open().close)
        scanner.start()
    scanner.join()
    assert path.read_text() == "new"
