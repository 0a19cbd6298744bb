"""What this machine has to offer: memory, and a place for caches."""

import os
import platform
import re
from importlib import import_module
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from genefunc.compiling import can_write
from genefunc.jobs.code import kernels_digest
from genefunc.store.digests import digest

CACHE = ".cache"


def usable_memory_mb(root: Path = Path("/")) -> int:
    """What is free, within the limits that a container or a batch job sets by control group."""
    limits = [psutil.virtual_memory().available]
    groups = re.findall(r"^\d+:(memory|):(.*)$", _text(root / "proc/self/cgroup"), re.MULTILINE)
    for controller, group in groups:
        name = "memory.limit_in_bytes" if controller else "memory.max"
        for level in (Path(group), *Path(group).parents):
            limit = _text(Path(f"{root}/sys/fs/cgroup/{controller}/{level}/{name}")).strip()
            limits += [int(limit)] if limit.isdigit() else []
    return min(limits) // 10**6


def has_gpu(in_conda: bool) -> bool:
    """Whether jobs here would find an NVIDIA GPU. Conda installs PyTorch's build for one."""
    if not Path("/dev/nvidiactl").exists():
        return False
    return in_conda or bool(import_module("torch").cuda.is_available())


def has_user_cache() -> bool:
    return can_write(user_cache_path())


def cache_with_results(out: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(out.absolute() / CACHE)


def cache_variables(out: Path) -> dict[str, Path]:
    """Compiled code is kept for the user, or with the results where the home is read-only."""
    cache = (user_cache_path() if has_user_cache() else out.absolute() / CACHE) / "genefunc"
    # Unlike processors that fill one numba cache at the same moment can get each other's code.
    flags = re.findall(r"^(?:flags|Features)\s*:(.*)", _text(Path("/proc/cpuinfo")), re.MULTILINE)
    kernels = digest(kernels_digest(), platform.machine(), flags[:1])
    folders = {"NUMBA_CACHE_DIR": f"numba-{kernels}", "MPLCONFIGDIR": "matplotlib"}
    return {key: cache / name for key, name in folders.items() if key not in os.environ}


def has_compiled(out: Path) -> bool:
    cache = os.environ.get("NUMBA_CACHE_DIR") or cache_variables(out)["NUMBA_CACHE_DIR"]
    return any(Path(cache).glob("*/*.nbc"))


def _text(path: Path) -> str:
    return path.read_text() if os.access(path, os.R_OK) else ""
