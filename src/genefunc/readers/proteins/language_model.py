"""The folder of a protein language model. Only jobs load its weights."""

import json
from importlib.util import find_spec
from pathlib import Path

from genefunc.errors import InputError

SMALLEST = "facebook/esm2_t6_8M_UR50D"
DESCRIPTION = ["config.json", "vocab.txt"]
WEIGHTS = ["model*.safetensors*", "pytorch_model*.bin*"]
"""The files of the weights, in the two forms that `transformers` reads. The first is preferred."""
_LIBRARIES = ["torch", "transformers", "huggingface_hub"]


def require_the_extra() -> None:
    if lacking := [name for name in _LIBRARIES if not find_spec(name)]:
        raise InputError(
            "embedding",
            f"a model needs the extra `embeddings`, and {lacking[0]} is not installed. "
            "Run `pip install 'genefunc[embeddings]'`",
        )


def weights_in(folder: Path) -> list[Path]:
    forms = (sorted(folder.glob(pattern)) for pattern in WEIGHTS)
    return next(filter(None, forms), [])


def model_files(folder: Path) -> list[Path]:
    return [*(folder / name for name in DESCRIPTION), *weights_in(folder)]


def read_configuration(folder: Path) -> tuple[int, int]:
    """The model's width and its number of layers."""
    if folder.is_file():
        raise InputError(
            folder,
            "is a file, where a model's folder is needed. Give ready vectors in the study, as "
            "`embedding: {proteins: FILE, references: FILE}`",
        )
    if not folder.is_dir():
        raise InputError(folder, f"no such folder; a name on the hub is like {SMALLEST}")
    if lacking := [name for name in DESCRIPTION if not (folder / name).is_file()]:
        raise InputError(folder, f"has no {lacking[0]}, so it is no ESM-2 model such as {SMALLEST}")
    try:
        said = json.loads((folder / "config.json").read_bytes())
        if (said.get("model_type"), said.get("position_embedding_type")) != ("esm", "rotary"):
            raise InputError(folder, f"is no ESM-2 model such as {SMALLEST}")
        return int(said["hidden_size"]), int(said["num_hidden_layers"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(folder / "config.json", f"cannot be read ({error!r})") from None
