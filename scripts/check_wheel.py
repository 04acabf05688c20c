"""Build the wheel, install it away from the checkout, and make a picture with it from there."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, pip = Path(name), [sys.executable, "-m", "pip", "--quiet"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (wheel,) = folder.glob("gdviz-*.whl")
        subprocess.run(
            [*pip, "install", "--no-deps", "--target", folder / "site", wheel], check=True
        )
        program = (
            "import gdviz, gdviz.cli, sys; assert sys.argv.pop() in gdviz.__file__; "
            "gdviz.cli.main()"
        )
        environment = os.environ | {"PYTHONPATH": str(folder / "site")}
        for line in ("animate -o a.gif -o a.html", "play --iterations 5 -o b.html"):
            command = [sys.executable, "-c", program, *line.split(), "--frames", "10", folder.name]
            subprocess.run(command, cwd=folder, env=environment, check=True)
