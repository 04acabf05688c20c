"""The script that makes a checkout's .venv, on a stand-in for pip's slow installation."""

import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "scripts" / "environment.py"


@pytest.mark.skipif(os.name != "posix", reason="Windows copies a launcher")
def test_a_half_made_environment_is_mended_with_a_linked_interpreter(monkeypatch):
    Path("scripts").mkdir()
    Path("pyproject.toml").touch()
    prepare = runpy.run_path(shutil.copy(SCRIPT, "scripts"))["prepare"]
    python = Path(".venv/bin/python")
    python.parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\nexit 127\n")
    python.chmod(0o755)
    Path(".venv/mine.txt").touch()
    statuses, call = [1, 0], subprocess.call
    monkeypatch.setattr(
        subprocess,
        "call",
        lambda command, **how: statuses.pop(0) if "install" in command else call(command, **how),
    )
    with pytest.raises(SystemExit, match="installation failed"):
        prepare(dev=False)
    prepare(dev=False)
    prepare(dev=False)
    assert (statuses, python.is_symlink(), Path(".venv/mine.txt").exists()) == ([], True, True)
    assert call([python, "-m", "pip", "--version"]) == 0
