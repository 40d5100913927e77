"""The kind of machine that produced a number. Nothing here identifies a host or a user."""

import platform
import re
from functools import cache
from pathlib import Path
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_info


@cache
def describe_machine() -> dict[str, Any]:
    """Call it in a worker, once NumPy and SciPy are loaded and the threads are limited."""
    blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    names = {
        " ".join(str(pool[key]) for key in ("internal_api", "version", "architecture") if pool.get(key))
        for pool in blas
    }
    return {
        "cpu": _cpu_name(),
        "cores": cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "blas": sorted(names),
        "threads": max((pool["num_threads"] for pool in blas), default=1),
    }


def _cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*:\s*(.+)", info.read_text()) if info.exists() else None
    return found.group(1).strip() if found else platform.processor() or "unknown"
