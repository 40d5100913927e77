"""The manual's pages, and the examples in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
GUIDE = [DOCS / "getting-started.md", *sorted((DOCS / "guide").glob("*.md"))]

_BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```\n(?:<!-- output (.*?) -->\n```text\n(.*?)^```)?")
_FILE_NAME = re.compile(r"(?:#|/\*) (\S+\.(?:py|yaml|c))\b")


class Example(NamedTuple):
    """A block of code. `excerpt` says which part of its last command's output the page shows, at the `span`."""

    language: str
    code: str
    excerpt: str | None
    span: tuple[int, int]

    @property
    def file(self):
        """A block that opens with a file's name in a comment is that file's content."""
        return (found := _FILE_NAME.match(self.code)) and found[1]

    @property
    def commands(self):
        return self.code.replace("\\\n", "").splitlines() if self.language == "sh" else []


def examples(text):
    """Blocks marked `text` are output, or need another machine, such as a cluster."""
    return [Example(it[1], it[2], it[3], it.span(4)) for it in _BLOCK.finditer(text) if it[1] != "text"]
