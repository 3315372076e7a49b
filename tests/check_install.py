"""Install the wheel and the git URL into clean environments, and do the main job from another folder."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent
_GLIBC = ("manylinux_2_28", "manylinux_2_27", "manylinux_2_24", "manylinux_2_17", "manylinux2014")
PLATFORMS = {
    "Linux x86": [f"{glibc}_x86_64" for glibc in _GLIBC],
    "Linux ARM": [f"{glibc}_aarch64" for glibc in _GLIBC],
    "macOS 13 Intel": ["macosx_13_0_x86_64"],
    "macOS 13 ARM": ["macosx_13_0_arm64"],
    "Windows": ["win_amd64"],
}

OPEN_THE_APP = """
import asyncio
from engine.home import Home
from engine.session.app_context import AppContext
from tui.app import MatineeApp

async def main():
    app = MatineeApp(AppContext(Home()))
    async with app.run_test() as pilot:
        await pilot.press("escape", "4")
        await app.queue.idle.wait()
        assert "Picks" in app.export_screenshot()

asyncio.run(main())
"""


def build_wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True, capture_output=True
    )
    return next(folder.glob("*.whl"))


def install(what, folder):
    """Returns the new environment's folder of programs."""
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", what], check=True)
    return programs


def do_the_main_job(programs, folder):
    def run(program, *words):
        environment = os.environ | {"MATINEE_HOME": str(folder / "home"), "PYTHONUTF8": "1"}
        return subprocess.run(
            [programs / program, *words],
            cwd=folder,
            env=environment,
            check=True,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ).stdout

    assert "Heat (1995)" in run("matinee", "rate", "heat", "5")
    picks = json.loads(run("matinee", "recommend", "--json"))
    assert len(picks) == 15
    run("python", "-c", OPEN_THE_APP)
    stored = {film["title"]: film["stars"] for film in json.loads(run("matinee", "export"))["films"]}
    assert stored == {"Heat": 5, picks[0]["title"]: 4}
    for sheet, person, film, estimate in (
        ("survey.csv", "5", "Wicked", "3.775862"),
        ("survey-conclave.csv", "2", "Conclave", "1.802083"),
        ("survey-conclave.csv", "5", "Conclave", "2.135417"),
    ):
        assert estimate in run(
            "matinee", "predict", film, "--method", "baseline", "--data", ROOT / "assets" / sheet, "--user", person
        )


def check_wheels_exist(wheel, folder):
    """No platform may need a compiler. pip finds the wheels for each, and installs nothing."""
    for system, tags in PLATFORMS.items():
        options = ["--dry-run", "--quiet", "--only-binary=:all:", "--target", folder]
        platforms = [f"--platform={tag}" for tag in tags]
        command = [sys.executable, "-m", "pip", "install", *options, *platforms, wheel]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, f"{system}:\n{result.stderr}"
        print(f"Wheels exist for {system}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        check_wheels_exist(wheel, Path(scratch, "unused"))
        for name, source in (("wheel", wheel), ("git", f"git+{ROOT.as_uri()}")):
            do_the_main_job(install(source, Path(scratch, name)), Path(scratch, name))
            print(f"Installed from the {name}, and did the main job.")
