"""Sphinx's settings for `make site`. The README is the first page, and its table of pages gives the menu."""

import re
import shutil

from elmbench import __version__

project, release = "elmbench", __version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "numpydoc"]
root_doc = "README"
include_patterns = ["*.md", "docs/**"]
exclude_patterns = [".*", "build", "results", "tests"]
myst_heading_anchors = 3
smartquotes = False
html_theme, html_title = "furo", f"elmbench {release}"
html_show_copyright = html_copy_source = False
autodoc_typehints, toc_object_entries_show_parents = "none", "hide"
numpydoc_show_class_members = False
autosummary_generate = False
default_role = "literal"


def _add_menu(app, name, source):
    if name == root_doc:
        for caption, links in re.findall(r"(?m)^\| (\w+) \| (\[.*)", source[0].partition("## Manual")[2]):
            entries = "\n".join(re.findall(r"\]\((\S+)\.(?:md|rst)\)", links))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"


def _escape(app, what, name, thing, options, lines):
    """reStructuredText would take |w| for a substitution, and the shape (n_neurons_,) for a link."""
    lines[:] = [re.sub(r"(\||_(?=[,)]))" if "shape (" in line else r"(\|)", r"\\\1", line) for line in lines]


def _skip_plumbing(app, what, name, thing, skip, options):
    return skip or name.endswith("_request") or name in ("check_params", "twin")


def _add_index(app, error):
    if not error:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("source-read", _add_menu)
    app.connect("autodoc-process-docstring", _escape)
    app.connect("autodoc-skip-member", _skip_plumbing)
    app.connect("build-finished", _add_index)
