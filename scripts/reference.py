"""Write docs/commands.md from the commands' own --help; with --check, only say if it is stale."""

import sys
from pathlib import Path

import click

from gdviz.cli import main as gdviz

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"


def page() -> str:
    """A group of options that an earlier command has already shown is only named."""
    root = click.Context(gdviz, info_name="gdviz", terminal_width=96)
    blocks = ["# Command reference", "Generated from `--help` by `scripts/reference.py`."]
    blocks.append(f"```text\n{gdviz.get_help(root)}\n```")
    first_shown: dict[str, str] = {}
    for name, command in gdviz.commands.items():
        paragraphs = command.get_help(click.Context(command, root, name)).split("\n\n")
        new = [each for each in paragraphs if each not in first_shown or each.startswith(" ")]
        repeated = [each for each in paragraphs if each not in new]
        blocks += [f"## gdviz {name}", "```text\n" + "\n\n".join(new) + "\n```"]
        if repeated:
            groups = ", ".join(each.partition(":")[0] for each in repeated)
            blocks.append(f"Also the {groups} options of `gdviz {first_shown[repeated[0]]}`.")
        first_shown = dict.fromkeys(new, name) | first_shown
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), "utf-8", newline="")
    elif PAGE.read_text("utf-8") != page():
        sys.exit("docs/commands.md is stale. Run: python scripts/reference.py")
