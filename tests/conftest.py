import gc
import os
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import settings

import gdviz
from gdviz.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The long files go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("web", "checker"))


def pytest_collection_finish():
    """Python would otherwise search every collected test for garbage, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists all the earlier tests' folders, to number each new one."""
    return Path(mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def heights():
    return gdviz.descend()


@pytest.fixture
def cli():
    def run(line, status=0, **keywords):
        arguments = line.split() if isinstance(line, str) else line
        result = CliRunner().invoke(main, arguments, catch_exceptions=False, **keywords)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def python():
    """Run a program in a fresh interpreter and return what it prints."""

    def run(program):
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
