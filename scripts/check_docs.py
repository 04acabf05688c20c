"""Run the manual's `sh` and `python` blocks, and try its links.

Each page gets a fresh folder that holds only the gallery's data files.
A block that follows a comment like <!-- file: data.csv --> is saved under that name instead.
A command that ends in "# exits 1" must do so. Other languages, such as `console`, are not run.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)[^)]*\)")


def faults(page: Path) -> list[str]:
    text = page.read_text("utf-8")
    links = LINK.findall(BLOCK.sub("", text))
    found = [
        f"{page.name}: no such file as {link}"
        for link in links
        if not (page.parent / link).exists()
    ]
    with tempfile.TemporaryDirectory() as folder:
        for sample in (ROOT / "output" / "gallery").glob("*.csv"):
            shutil.copy(sample, folder)
        for name, language, code in BLOCK.findall(text):
            if name:
                Path(folder, name).write_text(code, "utf-8")
            for command, status in [] if name else commands(language, code):
                done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
                if done.returncode != status:
                    found.append(
                        f"{page.name}: {shlex.join(command[1:])}\n{done.stdout}{done.stderr}"
                    )
    return found


def commands(language: str, code: str) -> list[tuple[list[str], int]]:
    if language == "python":
        return [([sys.executable, "-c", code], 0)]
    lines = code.replace("\\\n", " ").splitlines() if language == "sh" else []
    return [
        ([sys.executable, "-m", *shlex.split(line, comments=True)], int(line.endswith("# exits 1")))
        for line in lines
    ]


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
        sys.exit("\n".join(fault for each in pool.map(faults, pages) for fault in each) or 0)
