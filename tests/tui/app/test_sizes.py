"""No size of terminal crashes a page or a dialog, whether it is empty or full."""

import pytest

from tests.tui.driver import running

SIZES = ((80, 6), (80, 4), (200, 2), (30, 7), (9, 24), (1, 1))
# Each starts where the one before left off.
TOUR = (
    ("f1",), ("space", "enter"), ("escape",), ("enter",), ("escape", "s"), ("escape", "l"), ("escape", "f", "heat"), ("escape", "?"), ("escape", "ctrl+p"),
    ("escape", "f2"), ("f3",), ("enter",), ("escape", "tab"), ("f4",), ("tab",), ("tab",), ("f5",), ("tab",),
    ("ctrl+l",), ("n",), ("escape", "f6"), ("space",), ("enter",), ("f7",),
)  # fmt: skip


@pytest.mark.parametrize("profile", ["home", "diary"])
async def test_every_page_survives_a_tiny_terminal(profile, request):
    async with running(request.getfixturevalue(profile), (20, 4)) as app:
        for keys in TOUR:
            await app.type(*keys)
            for size in SIZES:
                await app.pilot.resize_terminal(*size)
                await app.type("pagedown", "up")
                assert not app.has_ended, (keys, size)
                assert len(app.lines) == size[1]
        await app.pilot.resize_terminal(80, 24)
        await app.settle()
        assert "Movie night" in app.text
