import os

import numpy as np
import pytest

from engine.library.storage import open_arrays, save_arrays


def test_a_copied_file_is_checked_once_and_a_changed_one_is_refused(tmp_path):
    path = tmp_path / "arrays.bin"
    file_info = save_arrays(path, {"numbers": np.arange(3)})
    os.utime(path, (1, 1))
    assert open_arrays(path, file_info)["numbers"].tolist() == [0, 1, 2]
    assert path.stat().st_mtime_ns == file_info.modified

    path.write_bytes(b"\xff" + path.read_bytes()[1:])
    os.utime(path, (1, 1))
    with pytest.raises(ValueError, match="has changed"):
        open_arrays(path, file_info)
