"""A model from the Hugging Face hub: fetched once, and pinned until a refresh is asked for."""

from contextlib import suppress
from pathlib import Path

from genefunc.errors import InputError
from genefunc.progress import doing
from genefunc.readers.proteins.language_model import (
    DESCRIPTION,
    WEIGHTS,
    read_configuration,
    require_the_extra,
    weights_in,
)
from genefunc.store.folders import read_json, write_json

PINS = "models.json"


def fetch_model(name: str, revision: str | None, folder: Path, refresh: bool, pin: bool) -> Path:
    """Its folder in the hub's own cache, which is named by the commit. `folder` keeps the pins."""
    require_the_extra()
    pins = read_json(folder / PINS) if (folder / PINS).exists() else {}
    key = f"{name}@{revision or ''}"
    pinned = None if refresh else pins.get(key)
    path = (pinned and _at_hand(name, pinned)) or _download(name, pinned or revision)
    if pin and pins.get(key) != path.name:
        write_json(folder / PINS, pins | {key: path.name})
    return path


def _at_hand(name: str, commit: str) -> Path | None:
    """With no network."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(OSError, ValueError):
        found = [try_to_load_from_cache(name, file, revision=commit) for file in DESCRIPTION]
        if all(isinstance(file, str) for file in found):
            folder = Path(str(found[0])).parent
            return folder if weights_in(folder) else None
    return None


@doing("Fetching the language model")
def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    def download(patterns: list[str], revision: str | None) -> Path:
        try:
            return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
        # Its errors come from several HTTP libraries, and share no other base.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                name,
                f"is no folder, and could not be fetched from the Hugging Face hub ({cause}). "
                "Check the name, or download the model elsewhere and give its folder",
            ) from None

    # A model of another kind is refused before its weights are fetched.
    read_configuration(folder := download(DESCRIPTION, revision))
    for pattern in WEIGHTS:
        if weights_in(download([pattern], folder.name)):
            break
    return folder
