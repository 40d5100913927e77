"""A run's store of finished fits: one small file each in `fits/`, named by the fit's key."""

import json
import logging
from dataclasses import asdict
from pathlib import Path

from elmbench.data.digest import digest_values
from elmbench.experiment.outcome import Outcome
from elmbench.files import write_atomically

log = logging.getLogger("elmbench")


class Records:
    def __init__(self, run_folder: Path) -> None:
        self.folder = run_folder / "fits"

    def read(self, key: str) -> Outcome | None:
        """The stored outcome. A damaged record is reported and counts as absent."""
        path = self.folder / f"{key}.json"
        try:
            record = json.loads(path.read_bytes())
            if record["check"] == digest_values(key, record["outcome"]):
                return Outcome(**record["outcome"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, KeyError, TypeError):
            pass
        log.warning("the record %s is corrupt, so its fit counts as not done", path)
        return None

    def write(self, key: str, outcome: Outcome) -> None:
        content = asdict(outcome)
        record = {"outcome": content, "check": digest_values(key, content)}
        write_atomically(self.folder / f"{key}.json", json.dumps(record))
