"""The checkout's own virtual environment, made on first use with nothing but Python."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def prepare(*, dev: bool) -> None:
    """Install the project, unless this pyproject.toml has been installed already."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("gdviz needs Python 3.11 or newer.")
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = HOME / ("installed-dev" if dev else "installed")
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {HOME} (needed once)...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True)
    project = f"{ROOT}[dev]" if dev else str(ROOT)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", project]
    if subprocess.call([PYTHON, *install], stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def run_module(*arguments: str, folder: Path | None = None) -> int:
    with subprocess.Popen([PYTHON, "-m", *arguments], cwd=folder) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:
            # The child heard Ctrl-C too, and needs a moment to remove its partial file.
            return child.wait()
