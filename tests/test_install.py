"""What `make` installs. pip is a stand-in, so nothing is requested."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[1]


class Pip:
    """Fails a command that holds any of the words in `refused`."""

    def __init__(self):
        self.versions, self.refused, self.installs, self.calls = "3.1, 3.0, 2.9", set(), [], 0

    def run(self, command, **options):
        self.calls += 1
        if self.refused & set(command):
            return subprocess.CompletedProcess(command, 1, "", "No matching distribution")
        if "install" in command:
            self.installs.append(command)
        return subprocess.CompletedProcess(command, 0, f"Available versions: {self.versions}\nVersion: 3.0+cpu\n", "")


@pytest.fixture
def pip():
    return Pip()


@pytest.fixture
def script(pip, tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("install", ROOT / "tools" / "install.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.subprocess = pip
    script.sys = SimpleNamespace(platform="linux", prefix=str(tmp_path), executable="python", exit=sys.exit)
    script.ROOT, script.PINS = tmp_path, tmp_path / "constraints.txt"
    script.PINS.write_text("gpytorch==1.0\ntorch==3.0\n")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for path in (script.PINS, tmp_path / "pyproject.toml"):
        os.utime(path, (0, 0))
    monkeypatch.delenv("ELMBENCH_OFFLINE")
    return script


@pytest.mark.parametrize(
    ("platform", "offline", "versions", "cpu_index"),
    [
        ("linux", "", "3.1, 3.0, 2.9", True),
        ("linux", "0", "3.1, 3.0, 2.9+cpu", True),
        ("linux", "", "3.2, 3.1+cpu", True),
        ("linux", "", "3.1, 3.0+cpu, 3.0", False),
        ("linux", "", "3.2+cpu, 3.2", False),
        ("linux", "1", "3.1, 3.0", False),
        ("darwin", "", "3.1, 3.0", False),
    ],
)
def test_the_cpu_index_is_asked_only_to_avoid_cuda(script, pip, monkeypatch, platform, offline, versions, cpu_index):
    script.sys.platform, pip.versions = platform, versions
    monkeypatch.setenv("ELMBENCH_OFFLINE", offline)
    script.main(["--optional", "gp"])
    torch, rest = pip.installs
    assert (script.CPU_INDEX in torch, script.CPU_INDEX in rest) == (cpu_index, False)
    assert rest[-2:] == [".[gp]", "torch==3.0+cpu"]
    assert Path(".gp").exists()


def test_without_the_cpu_index_the_plain_build_is_taken(script, pip, capsys):
    pip.refused = {script.CPU_INDEX}
    script.main(["--optional", "gp"])
    assert "CUDA" in capsys.readouterr().out
    assert Path(".gp").exists()


@pytest.mark.parametrize("refused", [set(), {"--constraint"}])
def test_pins_give_way_aloud(script, pip, capsys, refused):
    pip.refused = refused
    script.main([])
    [command] = pip.installs
    assert command[-1] == "."
    assert ("--constraint" in command, "cannot be met" in capsys.readouterr().out) == (not refused, bool(refused))


def test_a_required_install_fails_with_pips_words(script, pip):
    pip.refused = {"install"}
    with pytest.raises(SystemExit, match="No matching distribution"):
        script.main(["dev"])


@pytest.mark.parametrize("event", ["a day passes", "the log is deleted", "the pins change"])
def test_a_failed_extra_is_mentioned_each_time_and_retried_later(script, pip, capsys, event):
    pip.refused, log = {"install"}, Path(".gp.log")
    script.main(["--optional", "gp"])
    assert "No matching distribution" in log.read_text()
    capsys.readouterr()

    pip.refused, pip.calls = set(), 0
    script.main(["--optional", "gp"])
    [line] = capsys.readouterr().out.splitlines()
    assert "without the gp extra" in line
    assert (pip.calls, Path(".gp").exists()) == (0, False)

    failed = log.stat().st_mtime
    if event == "a day passes":
        os.utime(log, (failed - 25 * 3600,) * 2)
    elif event == "the log is deleted":
        log.unlink()
    else:
        os.utime(script.PINS, (failed + 1,) * 2)
    script.main(["--optional", "gp"])
    assert (Path(".gp").exists(), log.exists()) == (True, False)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("target", "extras"),
    [
        ("run", ""),
        ("reproduce-tables", "--optional gp"),
        ("test", "dev dask ets optuna parquet xlsx --optional gp --optional catboost --optional fast"),
        ("bench", "peers --optional gp --optional fast"),
    ],
)
def test_a_target_installs_only_what_it_needs(tmp_path, target, extras):
    command = ["make", "--dry-run", "-C", ROOT, f"VENV={tmp_path / 'venv'}", target]
    plan = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "".join(re.findall(r"install\.py(.*)", plan)).split() == extras.split()


def test_the_lowest_install_holds_every_library_to_its_bound_and_takes_no_other_version(script, pip):
    (script.ROOT / "pyproject.toml").write_text(
        '[project]\ndependencies = ["a>=1.2"]\n[project.optional-dependencies]\nx = ["b>=3", "c"]\ny = ["d>=4"]\n'
    )
    script.main(["--lowest", "x"])
    assert pip.installs[0][-4:] == [".[x]", "a==1.2", "b==3", "c"]
    pip.refused = {"a==1.2"}
    with pytest.raises(SystemExit, match="No matching"):
        script.main(["--lowest", "x"])
