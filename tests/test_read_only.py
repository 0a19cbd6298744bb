import os
import shutil
import subprocess
import sys

from genefunc.paths import PACKAGE

SCRIPT = """
import numba
import genefunc.cli.check, genefunc.gene_lists.predictor, genefunc.learners.svm.bagging
from genefunc.learners.products import multiply, np, sparse
print(multiply(sparse.csr_array([[1, 1]]), np.array([[2], [3]])).item())
print(genefunc.__file__, numba.config.CACHE_DIR, sep="\\n")
"""


def test_kernels_run_where_neither_the_install_nor_the_home_can_be_written(tmp_path):
    """Permissions do not bind root, so files stand where the folders of caches would be made."""
    install = tmp_path / "genefunc"
    shutil.copytree(PACKAGE, install, ignore=shutil.ignore_patterns("__pycache__"))
    for module in install.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    env = {k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    env |= {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path), "TMPDIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=env, text=True)
    result, package, cache = printed.splitlines()
    assert (result, package) == ("5.0", str(install / "__init__.py"))
    assert cache.startswith(str(tmp_path)) and not list(tmp_path.glob("genefunc-*"))
