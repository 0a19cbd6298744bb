"""Every named format: how it is recognised, and how each kind of dataset reads it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from genefunc.readers.datasets.entries import Content
from genefunc.readers.datasets.formats import (
    annotators,
    biogrid,
    blast,
    embeddings,
    expression_tables,
    gaf,
    gmt,
    hmmer,
    mitab,
    orthofinder,
    quantifiers,
    sif,
    string_db,
)
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.genes.exports import EXPORTS

Reader = Callable[[OpenFile], Content]


@dataclass(frozen=True)
class Format:
    recognises: Callable[[OpenFile], bool]
    readers: Mapping[str, Reader]
    """By the kind of dataset."""


def _measurements(recognises: Callable[[OpenFile], bool], read: Reader) -> Format:
    return Format(recognises, dict.fromkeys(["matrix", "timecourse", "sets"], read))


_EXPORT = Format(annotators.recognises, {"sets": annotators.read})
FORMATS = {
    # The binary formats come first, since the others' signatures need a table.
    "embeddings": Format(embeddings.recognises, {"matrix": embeddings.read}),
    "gmt": Format(gmt.recognises, {"sets": gmt.read}),
    "gct": _measurements(expression_tables.is_gct, expression_tables.read_gct),
    "pcl": _measurements(expression_tables.is_pcl, expression_tables.read_pcl),
    "star": _measurements(quantifiers.is_star, quantifiers.read_star),
    "featurecounts": _measurements(quantifiers.is_featurecounts, quantifiers.read_featurecounts),
    **{name: _measurements(t.recognises, t.read) for name, t in quantifiers.ABUNDANCES.items()},
    "htseq": _measurements(quantifiers.has_counters, quantifiers.read_counts),
    "gaf": Format(gaf.recognises, {"sets": gaf.read}),
    "hmmer": Format(hmmer.recognises, {"sets": hmmer.read}),
    "orthofinder": Format(orthofinder.recognises, {"sets": orthofinder.read}),
    "biogrid": Format(biogrid.recognises, {"network": biogrid.read}),
    "mitab": Format(mitab.recognises, {"network": mitab.read}),
    "string": Format(string_db.recognises, {"network": string_db.read}),
    "blast": Format(blast.recognises, {"network": blast.read_network, "sets": blast.read_sets}),
    **dict.fromkeys(EXPORTS, _EXPORT),
    "sif": Format(sif.recognises, {"network": sif.read}),
}
"""By the name that a study's `format` gives each, in the order in which they are tried."""


def named_reader(data: OpenFile) -> Reader | None:
    """The reader of the file's format, or None for a plain table."""
    recognised = (name for name, entry in FORMATS.items() if entry.recognises(data))
    name: str = data.file.format or next(recognised, "")
    if data.file.channels and name != "string":
        raise data.log.error("is not a links file of STRING, so `channels` does not apply")
    if data.file.row_names and name != "embeddings":
        raise data.log.error("is not a file of HDF5, npy or npz, so `row_names` does not apply")
    if name not in FORMATS:
        return None
    readers = FORMATS[name].readers
    if data.dataset.kind not in readers:
        raise data.log.error(f"is in the format {name}, which needs `kind: {next(iter(readers))}`")
    return readers[data.dataset.kind]
