"""Make .venv/pyodide, which the browser tests serve in place of Pyodide's public distribution.

It needs npm.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from environment import HOME, PYTHON, prepare

FOLDER = HOME / "pyodide"
# The npm package holds no wheels, so these stand in for the ones that Pyodide builds.
WHEELS = {"numpy": "2.6.0", "contourpy": "1.4.0"}
TARGET = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]


def unpack_pyodide(npm: str, version: str, scratch: Path) -> Path:
    pack = [npm, "pack", "--loglevel=error", f"pyodide@{version}"]
    subprocess.run(pack, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
    folder = scratch / "pyodide"
    folder.mkdir()
    # The package is flat. extractall has no safe filter in Debian 12's Python, 3.11.2.
    with tarfile.open(scratch / f"pyodide-{version}.tgz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                (folder / Path(member.name).name).write_bytes(file.read())
    return folder


def add_wheels(folder: Path) -> None:
    pins = [f"{name}=={version}" for name, version in WHEELS.items()]
    download = ["-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    subprocess.run([PYTHON, *download, *TARGET, *pins], cwd=folder, check=True)
    lock_file = folder / "pyodide-lock.json"
    lock = json.loads(lock_file.read_bytes())
    for name, version in WHEELS.items():
        (wheel,) = folder.glob(f"{name}-*.whl")
        sha256 = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"][name].update(file_name=wheel.name, version=version, sha256=sha256)
    lock_file.write_text(json.dumps(lock), "utf-8")


def main() -> None:
    prepare(dev=True)
    asking = "from gdviz.web.runtime import PYODIDE_VERSION; print(PYODIDE_VERSION)"
    version = subprocess.check_output([PYTHON, "-c", asking], text=True).strip()
    wanted = json.dumps({"pyodide": version, **WHEELS})
    stamp = FOLDER / "versions.json"
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    npm = shutil.which("npm")
    if not npm:
        sys.exit("This needs npm, which comes with Node.js.")
    print(f"Setting up {FOLDER} (needed once)...", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        folder = unpack_pyodide(npm, version, Path(scratch))
        add_wheels(folder)
        (folder / stamp.name).write_text(wanted, "utf-8")
        shutil.rmtree(FOLDER, ignore_errors=True)
        folder.rename(FOLDER)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit("The download failed; the message is above. Run this again to retry.")
