"""genefunc check"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from genefunc.cli.run import add_study, load
from genefunc.errors import GenefuncError

if TYPE_CHECKING:
    from genefunc.model.inputs import Inputs

HELP = "Read every input, say what it was taken to be and what a run would cost. Trains nothing."
LISTS = {"dropped": "All that was dropped", "rescued": "Each row that was found by another name"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study(parser)


def run(args: argparse.Namespace) -> int:
    from genefunc.launch.folder import DOWNLOADS
    from genefunc.launch.forecast import describe_forecast
    from genefunc.progress import Step
    from genefunc.readers.downloads import fetch_inputs
    from genefunc.readers.inputs import read_inputs
    from genefunc.readers.losses import Losses
    from genefunc.readers.summary import describe_sources, describe_terms

    study = load(args)
    study = fetch_inputs(study, args.out / DOWNLOADS, pin=False)
    inputs = read_inputs(study)
    print(describe_sources(inputs.sources), describe_terms(inputs), sep="\n\n")
    for name, dataset in inputs.datasets.items() if study.learns_from_data else ():
        if losses := Losses(dataset, study.preprocessing.min_nonzeros):
            print(f"datasets.{name}: {losses.in_words()}")
    try:
        _write_lists(inputs, args.out / "check")
    except (GenefuncError, OSError) as error:
        print(f"What was dropped or rescued could not be listed. {error}")
    with Step("Planning the jobs"):
        forecast = describe_forecast(inputs, study, args.out)
    print(f"\n{forecast}")
    return 0


def _write_lists(inputs: "Inputs", folder: Path) -> None:
    from genefunc.output.spreadsheet import write_tsv
    from genefunc.store.publication import Ledger

    ledger, names = Ledger(folder), [name for name in LISTS if len(getattr(inputs, name))]
    if not (names or ledger.checksums):
        return
    with TemporaryDirectory() as scratch:
        for name in names:
            write_tsv(Path(scratch, f"{name}.tsv"), getattr(inputs, name))
        with ledger.replacing({file.name: file for file in Path(scratch).iterdir()}):
            for name in names:
                print(f"{LISTS[name]} is listed in {folder / name}.tsv.")
