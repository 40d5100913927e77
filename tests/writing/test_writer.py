"""Links, pipes and permissions, and the list of what was written."""

import os
import stat
from pathlib import Path

import pytest

from elmbench import InputError
from elmbench.files import csv_text, path_from
from elmbench.writing.writer import Writer

WRITER = Writer("predict")


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def test_a_link_is_followed_even_to_a_file_that_is_not_there_yet():
    os.symlink("far/away.csv", "near.csv")
    for text in ("first", "second"):
        WRITER.write({Path("near.csv"): text})
        assert (Path("near.csv").is_symlink(), Path("far/away.csv").read_text()) == (True, text)
    WRITER.write({Path("far/away.csv"): "third"})
    os.symlink("loop", "loop")
    with pytest.raises(InputError, match="cannot write loop"):
        WRITER.write({Path("loop"): "never"})


def test_a_pipe_and_an_open_file_are_written_into():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        WRITER.write({Path("pipe"): "through"})
        assert (reader.read(), os.listdir()) == ("through", ["pipe"])
    Path("log").write_text("earlier, ")
    with open("log", "a") as log:
        WRITER.write({Path(f"/dev/fd/{log.fileno()}"): "later"})
    assert Path("log").read_text() == "earlier, later"


@pytest.mark.parametrize(
    ("before", "private", "after"), [(0o640, False, 0o640), (0o777, False, 0o777), (0o664, True, 0o600)]
)
def test_permissions_are_kept_unless_the_file_is_private(before, private, after):
    WRITER.write({Path("f"): "first"})
    os.chmod("f", before)
    WRITER.write({Path("f"): "second"}, private)
    assert mode("f") == after


def test_nothing_is_lost_with_an_empty_file_an_equal_one_or_other_line_ends(write):
    WRITER.write({Path(write("empty", "")): "new", Path(write("equal", "same")): "same", Path("own"): "a\nb\n"})
    Path("own").write_bytes(b"a\r\nb\r\n")
    WRITER.write({Path("own"): "c"})
    with pytest.raises(InputError, match="earlier output of `elmbench export`"):
        Writer("export").write({Path("new"): "d", Path("own"): "d"})
    assert (Path("own").read_text(), Path("new").exists()) == ("c", False)


def test_outdated_files_go_unless_the_user_changed_or_protected_them():
    WRITER.write_folder(Path("o"), [{f"t/{name}": name for name in ("kept", "outdated", "changed", "protected")}], "1")
    Path("o/t/changed").write_text("by hand")
    Path("o/t/protected").chmod(0o444)
    assert WRITER.is_current(Path("o"), "1")
    WRITER.write_folder(Path("o"), [{"t/kept": "new"}], "2")
    assert sorted(os.listdir("o/t")) == ["changed", "kept", "protected"]
    assert not WRITER.is_current(Path("o"), "1")


def test_an_interrupted_folder_is_not_current_and_can_be_written_again():
    def batches():
        yield {"t/a": "2"}
        raise KeyboardInterrupt

    WRITER.write_folder(Path("o"), [{"t/a": "1", "t/b": "1"}], "1")
    with pytest.raises(KeyboardInterrupt):
        WRITER.write_folder(Path("o"), batches(), "2")
    assert not WRITER.is_current(Path("o"), "1")
    WRITER.write_folder(Path("o"), [{"t/a": "3", "t/b": "3"}], "3")
    assert WRITER.is_current(Path("o"), "3")


@pytest.mark.parametrize(
    "text",
    ["+", "--", "+/-", "=", "-3", "-1e-05", "-5%", "-ve", "-7b-2", "+44 20 7946 0000", "+1 (555) 010-9999", "'s"],
)
def test_text_that_no_spreadsheet_runs_stays_as_it_is(text):
    assert csv_text(text) == text


@pytest.mark.parametrize(
    "text",
    ["=1+1", "\t=A1", "@SUM(1)", "+SUM(A1)", "-2+3", "+1-555-0100", "-B2", "+$A$1", "+cmd|' /C calc'!A0", "-1 +f()"],
)
def test_a_formula_is_made_inert(text):
    assert csv_text(text) == f"'{text}"


def test_a_folder_on_another_drive_is_stored_by_its_whole_path(monkeypatch):
    assert path_from(Path("a/b"), Path("c")) == "../../c"

    def on_another_drive(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", on_another_drive)
        stored = path_from(Path("a/b"), Path("c"))
    assert Path("a/b", stored) == Path("c").resolve()
