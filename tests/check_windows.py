"""Run the engine's and the commands' tests on Windows's Python, under Wine. Arguments replace the tests to run.

It needs `wine`, `micromamba` and `ld`, and keeps what it downloads in `.windows_cache`.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".windows_cache"
# conda-forge has no Python 3.15 for Windows yet, so the tests run on a copy whose imports are not lazy.
PYTHON, VERSION = CACHE / "python", "3.14"
COPY = CACHE / "checkout"
TESTS = ("tests/engine", "tests/tui/cli")
TEST_TOOLS = ("hypothesis", "jsonschema", "pyoxigraph", "pytest", "pytest-asyncio", "pytest-xdist", "trustme")
# pip decides by the platform that it runs on whether a package needs these.
ONLY_ON_WINDOWS = ("colorama", "tzdata")


def install():
    if not (PYTHON / "python.exe").exists():
        options = ["--yes", "--quiet", "--platform=win-64", "--channel=conda-forge", "--prefix", PYTHON]
        subprocess.run(["micromamba", "create", *options, f"python={VERSION}"], check=True)
    # Wine 8 cannot run WMI queries or CopyFile2, and Python does without them.
    (PYTHON / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    (PYTHON / "Lib/sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n", "utf-8")
    # It also lacks the source of random numbers that Rust uses, so make a library that forwards to the older one.
    exports = CACHE / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", "utf-8")
    subprocess.run(
        ["ld", "-mi386pep", "--shared", "--entry=0", "-o", PYTHON / f"{exports.stem}.dll", exports], check=True
    )
    packages, project = PYTHON / "Lib/site-packages", (ROOT / "pyproject.toml").read_bytes()
    installed = packages / "pyproject.toml"
    if not installed.exists() or installed.read_bytes() != project:
        shutil.rmtree(packages)
        options = [
            "--quiet",
            "--no-compile",
            "--ignore-requires-python",
            "--only-binary=:all:",
            "--platform=win_amd64",
            "--python-version",
            VERSION,
        ]
        wanted = ["--target", packages, ROOT, *TEST_TOOLS, *ONLY_ON_WINDOWS]
        subprocess.run([sys.executable, "-m", "pip", "install", *options, *wanted], check=True)
        # Use our copy instead of the one that pip made.
        for package in ("engine", "tui"):
            shutil.rmtree(packages / package)
        (packages / "checkout.pth").write_text(f"Z:{COPY}\n", "utf-8")
        installed.write_bytes(project)


def copy_without_lazy_imports():
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for path in COPY.rglob("*.py"):
        path.write_bytes(re.sub(rb"(?m)^lazy ", b"", path.read_bytes()))


def run_tests(arguments):
    environment = os.environ | {
        "WINEPREFIX": str(CACHE / "wine"),
        "WINEDEBUG": "-all",
        # pip cannot compile the packages for another Python, and compiling them in every process takes minutes.
        "PYTHONDONTWRITEBYTECODE": "",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=",
        "WINEPATH": f"Z:{PYTHON}/Library/bin",
    }
    command = ["wine", PYTHON / "python.exe", "-m", "pytest", *arguments]
    # Under Wine, Python cannot start with a file or a closed stream as its input or output, so use pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=COPY, env=environment, bufsize=0, **pipes) as tests:
        while output := tests.stdout.read(4096):
            os.write(sys.stdout.fileno(), output)
    return tests.returncode


if __name__ == "__main__":
    if missing := [program for program in ("wine", "micromamba", "ld") if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    install()
    copy_without_lazy_imports()
    sys.exit(run_tests(sys.argv[1:] or TESTS))
