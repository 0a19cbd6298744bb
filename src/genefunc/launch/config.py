"""Find the study in a Snakemake configuration."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml
from snakemake.utils import update_config

from genefunc.launch.prepare import Prepared, prepare, prepare_paper
from genefunc.papers.catalogue import Paper
from genefunc.study.load import load_study, parse_study
from genefunc.study.schema import Study

WORKFLOW_KEYS = ("study", "out")


def configured_planner(
    config: Mapping[str, Any], config_file: Path | None
) -> Callable[[Path, bool], Prepared]:
    if "paper" in config:
        rivals = _path(config["rivals"]) if "rivals" in config else None
        return partial(prepare_paper, Paper(config["paper"], _path(config["data"]), rivals))
    return partial(prepare, configured_study(config, config_file))


def configured_study(config: Mapping[str, Any], config_file: Path | None) -> Study:
    """The study that `study` or else the config file names, overlaid with the other keys.

    With neither, as in a module, the keys are the study and its paths start at the working folder.
    """
    keys = {key: value for key, value in config.items() if key not in WORKFLOW_KEYS}
    if not (named := config.get("study", config_file)):
        return parse_study(keys, Path.cwd(), "the config")
    path = _path(named)
    if "study" in config:
        study = load_study(path)
        if not keys:
            return study
    written = yaml.safe_load(path.read_bytes())
    if keys == written:
        return load_study(path)
    merged = {key: value for key, value in written.items() if key not in WORKFLOW_KEYS}
    update_config(merged, keys)
    return parse_study(merged, path.parent, f"{path} with the keys given beside it")


def _path(given: object) -> Path:
    text = str(given)
    return Path(unquote(text.removeprefix("file://")) if text.startswith("file://") else text)
