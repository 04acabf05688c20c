"""The checkout's own virtual environment, made on first use with nothing but Python."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
_INTERPRETER = re.compile(r"pythonw?[\d.]*t?(\.exe)?")


def prepare(*, dev: bool) -> None:
    """Install the project, unless this pyproject.toml has been installed already."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("gdviz needs Python 3.11 or newer.")
    # An editable install points at this folder, so a moved checkout needs a new one.
    wanted = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    stamp = HOME / ("installed-dev" if dev else "installed")
    if stamp.exists() and stamp.read_bytes() == wanted and _runs("-c", ""):
        return
    print(f"Setting up {HOME} (needed once)...", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    if not _runs("-m", "pip", "--version"):
        _create()
    project = f"{ROOT}[dev]" if dev else str(ROOT)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", project]
    if subprocess.call([PYTHON, *install], stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above. Run this again to retry.")
    stamp.write_bytes(wanted)


def _runs(*arguments: str) -> bool:
    try:
        return not subprocess.run([PYTHON, *arguments], capture_output=True).returncode
    except OSError:
        return False


def _create() -> None:
    """Make the environment, or mend one that is half-made or whose Python has gone."""
    # venv keeps an interpreter that it finds. The rest stays, as it may hold the user's packages.
    interpreters = [each for each in PYTHON.parent.glob("*") if _INTERPRETER.fullmatch(each.name)]
    for leftover in (*interpreters, *HOME.glob("installed*")):
        leftover.unlink()
    # Inside an environment, sys.executable may be the link that was just removed.
    python = getattr(sys, "_base_executable", sys.executable)
    if subprocess.call([python, "-m", "venv", HOME], stdout=sys.stderr):
        sys.exit(f"Could not make {HOME}; Python's message is above. Run this again to retry.")


def run_module(*arguments: str, folder: Path | None = None) -> int:
    with subprocess.Popen([PYTHON, "-m", *arguments], cwd=folder) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:
            # The child heard Ctrl-C too, and needs a moment to remove its partial file.
            return child.wait()
