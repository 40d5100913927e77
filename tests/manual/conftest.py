import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT, examples

from elmbench.config.options import Options
from elmbench.experiment.runner import Runner

NEEDS_DOWNLOAD = re.compile(r"(run|like) (configs/)?(trop|multi|robustness|uci121)|em-elm|baseline:uci|uci_")
#: The flags that make a run short, by a part of its command. Later flags replace earlier ones.
SHORTER = {
    "run ": "--repeats 1",
    "quick": "--datasets sines",
    "configs/trop": "--datasets servo --methods op-elm,trop-elm,elm",
    "configs/multi": "--datasets wine_white --methods multi-elm,mean-refit",
    "em-elm|my-elm": "--datasets servo,boston",
    "mine.yaml --like trop": "--repeats 2",  # the main table shows a spread
    "tuned.yaml|sensitivity.yaml": "--datasets uci_iris,uci_wine",
    "run best": "--methods adaptive-elm-light,trop-elm,ridge",
    "run forecast": "--methods adaptive-elm-light,ridge,seasonal-naive",
}


def _recipe(target):
    """The elmbench commands of a target of the Makefile."""
    planned = subprocess.check_output(["make", "--dry-run", target], cwd=ROOT, text=True)
    commands = re.findall(r"(?m)/bin/(elmbench .*)", planned)
    assert commands
    return commands


@pytest.fixture
def follow(request, cli, monkeypatch):
    """Does what a page's examples say, in their order, with few splits and data sets."""

    def run(command):
        program, *words = shlex.split(command, comments=True) or [""]
        if NEEDS_DOWNLOAD.search(command):
            request.getfixturevalue("mirror")
        if program == "make":
            shutil.copytree(ROOT / "configs", "configs", dirs_exist_ok=True)
            for line in _recipe(*words):
                run(line)
        elif program == "cd":
            monkeypatch.chdir(*words)
        elif program == "elmbench":
            flags = [flags for part, flags in SHORTER.items() if words[0] == "run" and re.search(part, command)]
            result = cli(*words, *" ".join(flags).split())
            assert result.returncode == 0, f"{command}\n{result.stderr}"
        elif program:
            if not shutil.which(program):
                pytest.skip(f"needs {program}")
            subprocess.run([program, *words], check=True, capture_output=True, stdin=subprocess.DEVNULL)

    def follow_page(page):
        monkeypatch.setattr(sys, "path", list(sys.path))
        shutil.copytree(ROOT / "examples", "examples")
        namespace = {}
        for example in examples(page.read_text(encoding="utf-8")):
            if example.file:
                Path(example.file).write_text(example.code, encoding="utf-8")
            elif example.language == "python":
                exec(example.code, namespace)
            elif example.language == "yaml":
                Path("example.yaml").write_text(example.code, encoding="utf-8")
                assert Runner("example.yaml", Options(repeats=1)).selected
            for command in example.commands:
                run(command)

    return follow_page
