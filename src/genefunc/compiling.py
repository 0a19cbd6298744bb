"""A place for numba's compiled code, where neither the install nor the home can be written."""

import atexit
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path


def can_write(folder: Path) -> bool:
    """Whether files can be put in a folder, which is made if need be."""
    folder = folder.absolute()
    # Path.exists raises within a home that may not be entered.
    nearest = next(level for level in (folder, *folder.parents) if os.access(level, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def provide_cache() -> None:
    """numba refuses to load a cached function unless it can write to one of its usual places.

    The spare one lasts as long as the process. In a shared one, others could plant code.
    """
    home = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    # Path.expanduser raises for a user who has no home at all.
    user_cache = os.path.expanduser(os.environ.get("XDG_CACHE_HOME") or home)  # noqa: PTH111
    places = [
        os.environ.get("NUMBA_CACHE_DIR"),
        Path(__file__).parent / "learners" / "__pycache__",
        Path(user_cache, "numba"),
    ]
    if any(can_write(Path(place)) for place in places if place):
        return
    from numba import config

    # Commands that compile nothing must work even with no folder for temporary files.
    with suppress(OSError):
        spare = tempfile.mkdtemp(prefix="genefunc-")
        config.CACHE_DIR = spare  # type: ignore[attr-defined]
        atexit.register(shutil.rmtree, spare, ignore_errors=True)
