"""A run's store of finished fits: one small file each in `fits/`, named by the fit's key."""

import json
import os
import re
from io import BytesIO
from pathlib import Path

import numpy as np

from elmbench.data.digest import digest_values
from elmbench.experiment.outcome import Outcome
from elmbench.files import path_from
from elmbench.notices import log
from elmbench.solvers.arrays import Array
from elmbench.writing.atomic import write_atomically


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
        except (OSError, ValueError, KeyError, TypeError):
            if not os.path.exists(path):
                return None
        log.warning("the record %s is corrupt, so its fit counts as not done", path)
        return None

    @property
    def exist(self) -> bool:
        """Whether a run has been here. A folder that is merely called `fits` has no file with such a name."""
        return any(re.fullmatch(r"[0-9a-f]{16}\.(json|asked)", path.name) for path in self.folder.glob("*"))

    @property
    def has_predictions(self) -> bool:
        return any(self.folder.glob("*.npy"))

    def read_predictions(self, key: str) -> Array | None:
        try:
            return np.load(self.folder / f"{key}.npy", allow_pickle=False)
        except (OSError, ValueError, EOFError):
            return None

    def write(self, key: str, outcome: Outcome, predictions: Array | None = None) -> None:
        saved = self.folder / f"{key}.npy"
        if predictions is not None:
            array = BytesIO()
            np.save(array, predictions)
            write_atomically({saved: array.getvalue()})
        elif os.path.exists(saved):  # an earlier fit's, which need not give this one's scores
            saved.unlink()
        content = vars(outcome)
        record = {"outcome": content, "check": digest_values(key, content)}
        write_atomically({self.folder / f"{key}.json": json.dumps(record)})

    def read_extra_repeats(self, draws: str) -> dict[str, int]:
        """The data sets that were run here on the splits named `draws`, each with any repeats beyond its config's."""
        try:
            return {
                name: int(count) for name, count in json.loads((self.folder / f"{draws}.asked").read_bytes()).items()
            }
        except (OSError, ValueError, TypeError, AttributeError):
            return {}

    def add_extra_repeats(self, draws: str, repeats: dict[str, int]) -> None:
        earlier = self.read_extra_repeats(draws)
        most = earlier | {name: max(count, earlier.get(name, 0)) for name, count in repeats.items()}
        if most != earlier:
            write_atomically({self.folder / f"{draws}.asked": json.dumps(most)})

    def read_config_folder(self) -> Path:
        """Where the run's config was, from which the paths of its plug-ins and files start. By default, here."""
        try:
            return Path(
                os.path.normpath(self.folder.resolve() / json.loads((self.folder / "config-folder").read_bytes()))
            )
        except (OSError, ValueError, TypeError):
            return Path()

    def write_config_folder(self, folder: Path) -> None:
        write_atomically({self.folder / "config-folder": json.dumps(path_from(self.folder, folder))})
