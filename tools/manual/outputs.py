"""`make outputs` runs the guide's commands in full, and puts what they print and draw into its pages.

`<!-- output 2 -->` shows the second paragraph that the command before it prints, and `<!-- output "Table 2" -->`
the one that begins so. Commas join several, and `:7` keeps seven lines. Name pages after it to run only those.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pages import DOCS, GUIDE, ROOT, examples

FIGURES = {
    "results/runs/quick/figures/accuracy-time.png": "quick-accuracy-time.png",
    "sweep/figures/sweep-ridge-elm-maps.png": "matlab-sweep-ridge-elm-maps.png",
    "shops.png": "shops.png",
}
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "84"}


def excerpt(printed, wanted):
    which, _, most = wanted.partition(":")
    paragraphs = re.split(r"\n\s*\n", printed.strip())
    chosen = [
        paragraphs[int(part) - 1] if part.isdecimal() else next(it for it in paragraphs if it.startswith(part[1:-1]))
        for part in which.split(",")
    ]
    lines = [line.rstrip() for line in "\n\n".join(chosen).splitlines()]
    if most and len(lines) > int(most):
        lines = [*lines[: int(most)], "..."]
    return "".join(f"{line}\n" for line in lines)


def refresh(page, folder):
    text, shown = page.read_text(encoding="utf-8"), []
    shutil.copytree(ROOT / "examples", folder / "examples")
    for example in examples(text):
        if example.file:
            (folder / example.file).write_text(example.code, encoding="utf-8")
        for command in example.commands:
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
            elif not command.startswith("make "):
                printed = subprocess.check_output(command, shell=True, cwd=folder, env=ENVIRONMENT, encoding="utf-8")
        if example.excerpt:
            shown.append((*example.span, excerpt(printed, example.excerpt)))
    for start, end, output in reversed(shown):
        text = text[:start] + output + text[end:]
    page.write_text(text, encoding="utf-8")
    for drawn, name in FIGURES.items():
        if (folder / drawn).exists():
            shutil.copy(folder / drawn, DOCS / "figures" / name)


if __name__ == "__main__":
    for page in GUIDE:
        if page.stem in sys.argv[1:] or not sys.argv[1:]:
            with TemporaryDirectory() as folder:
                refresh(page, Path(folder))
