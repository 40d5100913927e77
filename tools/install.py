"""Installs elmbench for the Makefile, into the environment of the Python that runs this script.

    install.py EXTRA...          elmbench with these extras, or with none; a failure is an error
    install.py --optional EXTRA  an extra that some platforms have no wheels for; a failure is one line
    install.py --lowest EXTRA... the lowest version of each library that pyproject.toml allows
    install.py --newest EXTRA... the newest

It runs before anything is installed, so it needs only the standard library.
"""

import os
import re
import subprocess
import sys
import time
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "constraints.txt"
#: On Linux, the usual PyTorch brings about 3 GB of CUDA, which the GP does not use.
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
#: Seconds before make tries a failed optional extra again by itself.
RETRY_AFTER = 24 * 3600


class PipError(Exception):
    """Holds what pip said."""


def pip(*arguments: str) -> str:
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise PipError(done.stderr)
    return done.stdout


def install(*arguments: str) -> None:
    """With the pinned versions where they have wheels, else with the lower bounds of pyproject.toml."""
    try:
        pip("install", "--only-binary", ":all:", "--constraint", str(PINS), *arguments)
    except PipError:
        pip("install", "--prefer-binary", *arguments)
        print(f"The pins of {PINS.name} cannot be met with wheels here; took versions that pyproject.toml allows.")


def plain_torch_brings_cuda() -> bool:
    """Asks pip for its versions, since even a dry run would download the wheel."""
    if sys.platform != "linux":
        return False
    try:
        listed = pip("index", "versions", "torch").partition("Available versions:")[2].partition("\n")[0]
    except PipError:
        return True
    versions = listed.replace(",", " ").split()  # in pip's order of preference
    pin = re.findall(r"(?m)^torch==(\S+)", PINS.read_text(encoding="utf-8"))[0]
    candidates = [version for version in versions if version.partition("+")[0] == pin] or versions
    return not (candidates and candidates[0].endswith("+cpu"))


def install_torch() -> str:
    """Installs PyTorch without its dependencies, and returns a requirement that holds pip to this build."""
    torch = re.findall(r'"(torch>=[^"]+)"', (ROOT / "pyproject.toml").read_text(encoding="utf-8"))[0]
    offline = os.environ.get("ELMBENCH_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")
    if offline or not plain_torch_brings_cuda():
        install("--no-deps", torch)
    else:
        try:
            install("--no-deps", "--index-url", CPU_INDEX, "--retries", "1", "--timeout", "15", torch)
        except PipError:
            print("PyTorch's CPU build is out of reach; trying the usual one, which brings about 3 GB of CUDA.")
            install("--no-deps", torch)
    return "torch==" + re.findall(r"(?m)^Version: (\S+)", pip("show", "torch"))[0]


def install_extras(extras: list[str]) -> None:
    target = f".[{','.join(extras)}]" if extras else "."
    print(f"Installing {target} into {sys.prefix}", flush=True)
    held = [install_torch()] if "gp" in extras else []
    install("--editable", target, *held)


def install_optional(extra: str) -> None:
    """Leaves make's stamp `.EXTRA` in the environment, or else pip's complaint in `.EXTRA.log`."""
    stamp, log = Path(sys.prefix, f".{extra}"), Path(sys.prefix, f".{extra}.log")
    changed = max(path.stat().st_mtime for path in (PINS, ROOT / "pyproject.toml"))
    if not log.exists() or log.stat().st_mtime < max(changed, time.time() - RETRY_AFTER):
        try:
            install_extras([extra])
        except PipError as error:
            log.write_text(str(error), encoding="utf-8")
        else:
            log.unlink(missing_ok=True)
            stamp.touch()
            return
    print(f"Going on without the {extra} extra, which pip could not install: see {log}, and delete it to try again.")


def lowest_requirements(extras: list[str]) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *(it for extra in extras for it in project["optional-dependencies"][extra])]
    return [requirement.replace(">=", "==") for requirement in wanted]


def install_at_limit(limit: str, extras: list[str]) -> None:
    """With no pin and no second try, so that a bound which cannot be met is an error."""
    held = lowest_requirements(extras) if limit == "--lowest" else ["--upgrade", "--upgrade-strategy", "eager"]
    pip("install", "--prefer-binary", "--editable", f".[{','.join(extras)}]", *held)


def main(arguments: list[str]) -> None:
    try:
        if arguments[:1] == ["--optional"]:
            install_optional(arguments[1])
        elif arguments[:1] in (["--lowest"], ["--newest"]):
            install_at_limit(arguments[0], arguments[1:])
        else:
            install_extras(arguments)
    except PipError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
