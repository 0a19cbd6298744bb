"""Choose and check what a functional network learns from."""

import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import InputError, InputErrors
from genefunc.model.datasets import Dataset
from genefunc.model.inputs import NetworkInputs
from genefunc.model.labels import Labels
from genefunc.model.restatement import restated_terms
from genefunc.network.gold import GoldStandardError, PathwayGraph
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.datasets import DatasetFile
from genefunc.study.files import File
from genefunc.study.schema import Network, Study
from genefunc.study.sources import each_file

MIN_COLUMNS = 3
DOMINANT_SHARE = 0.3
COMPARTMENTS = {
    "GO:0005576": "extracellular region",
    "GO:0005634": "nucleus",
    "GO:0005739": "mitochondrion",
    "GO:0005773": "vacuole",
    "GO:0005777": "peroxisome",
    "GO:0005783": "endoplasmic reticulum",
    "GO:0005794": "Golgi apparatus",
    "GO:0005829": "cytosol",
    "GO:0005886": "plasma membrane",
    "GO:0009536": "plastid",
}
# KEGG's global and overview maps by number, and the global ones by title too. The others'
# titles, such as Fatty acid metabolism, also name ordinary pathways.
_OVERVIEW = re.compile(
    r"^(path:)?[a-z]{0,4}01(100|110|120|200|210|212|220|230|232|240|250)(?!\d)|"
    r"^(kegg.)?(metabolic.pathways|biosynthesis.of.secondary.metabolites|microbial.metabolism)",
    re.IGNORECASE,
)


def read_network(
    study: Study,
    datasets: Mapping[str, Dataset],
    training: Labels,
    vocabulary: Vocabulary,
    read: Callable[[DatasetFile], Dataset | None],
    log_of: Callable[[File], FileLog],
) -> NetworkInputs | None:
    """`read` reads one more dataset. Where it finds a fault it keeps it, and there is no result."""
    section = study.network
    assert section
    files = study.datasets | section.extra_datasets
    pathways, extra = (
        read(section.pathways),
        {n: read(f) for n, f in section.extra_datasets.items()},
    )
    known = {**datasets, **{name: dataset for name, dataset in extra.items() if dataset}}
    if not pathways or known.keys() != files.keys():
        return None
    for file in (section.pathways, *section.extra_datasets.values()):
        for part in () if section.as_dataset else (file, *file.plus):
            log_of(part).source.origins.clear()

    log, genes = log_of(section.pathways), training.genes
    pathways = _kept_pathways(pathways, section, log)
    names = [*(study.datasets if section.datasets is None else section.datasets), *extra]
    compartments = None
    if section.compartments:
        compartments = known[section.compartments]
    elif section.negatives == "compartments":
        places = sparse.csr_array(training.columns(list(COMPARTMENTS)), dtype=np.float32)
        compartments = Dataset("sets", genes, pd.Index(COMPARTMENTS.values()), places)
    try:
        graph = PathwayGraph(pathways.aligned(genes))
        graph.check(section.negative_policy, compartments.aligned(genes) if compartments else None)
    except GoldStandardError as error:
        raise log.error(str(error)) from None
    _describe(graph, pathways, log)

    faults = [
        log_of(files[name]).error(
            f"its pair feature would be missing for every pair of pathway genes: {cause}. "
            f"Leave {name} out of the network, whose `datasets` key lists those to use"
        )
        for name in names
        if (cause := _why_always_missing(known[name], genes[graph.genes]))
    ]
    if section.as_dataset:
        used = [(files[name], known[name]) for name in {*names, section.compartments} if name]
        sources = [(section.pathways, pathways), *used]
        faults += _leaks(study, sources, training, vocabulary, log_of)
    if faults:
        raise InputErrors(sorted(faults, key=str))
    return NetworkInputs(pathways, {name: known[name] for name in names}, compartments)


def _kept_pathways(pathways: Dataset, section: Network, log: FileLog) -> Dataset:
    sizes = pd.Series(pathways.values.sum(axis=0).astype(int), pathways.features)
    # YAML reads an unquoted 01100 as an octal number, so a name that is not there is an error.
    if unknown := [name for name in section.leave_out if name not in sizes.index]:
        raise log.error(
            f"has no pathway {examples(unknown)} to leave out; its names are like "
            f"{examples(sizes.index[:4])}. Put numbers in quotes"
        )
    # A spreadsheet drops the zero of 01100, which is by far the largest map.
    names = sizes.index.str.zfill(5) if sizes.idxmax() == "1100" else sizes.index
    is_overview = np.array([bool(_OVERVIEW.match(name)) for name in names])
    reasons = {
        "`leave_out` names the pathway": sizes.index.isin(section.leave_out),
        "an overview map of KEGG; `overview_maps: true` keeps it": is_overview
        & (not section.overview_maps),
        "the pathway is over `max_pathway_genes`": sizes > (section.max_pathway_genes or np.inf),
        "the pathway has no second gene": sizes < 2,
    }
    kept = np.ones(len(sizes), bool)
    for reason, marked in reasons.items():
        log.drop_counted(sizes[kept & marked], reason)
        kept &= ~np.asarray(marked)
    return Dataset("sets", pathways.genes, pathways.features[kept], pathways.values[:, kept])


def _describe(graph: PathwayGraph, pathways: Dataset, log: FileLog) -> None:
    sizes = graph.members.sum(axis=0)
    log.source.summary = (
        f"{counted(len(graph.genes), 'gene')} in {counted(len(sizes), 'pathway')}, "
        f"{counted(graph.counts[1], 'positive pair')}"
    )
    if (share := sizes.max() * (sizes.max() - 1) / 2 / graph.counts[1]) > DOMINANT_SHARE:
        log.warn(
            f"{examples([pathways.features[sizes.argmax()]])} alone supplies {share:.0%} of the "
            "positive pairs; `leave_out` or `max_pathway_genes` leaves it out."
        )


def _why_always_missing(dataset: Dataset, pathway_genes: pd.Index) -> str:
    if dataset.kind == "matrix" and len(dataset.features) < MIN_COLUMNS:
        return f"a correlation needs {MIN_COLUMNS} columns"
    if (covered := dataset.genes.isin(pathway_genes).sum()) < 2:
        return f"it covers {covered} of them"
    return ""


def _leaks(
    study: Study,
    sources: list[tuple[DatasetFile, Dataset]],
    training: Labels,
    vocabulary: Vocabulary,
    log_of: Callable[[File], FileLog],
) -> Iterator[InputError]:
    """The sources that are made from the annotations, as far as their content shows."""
    label_files = each_file(study.annotations) + each_file(study.evaluation.later_annotations)
    checksums = {log_of(file).source.sha256 for file in label_files}
    for file, dataset in sources:
        cause = ""
        if any(log_of(part).source.sha256 in checksums for part in (file, *file.plus)):
            cause = "is the annotation file"
        elif dataset.kind != "network" and _names_terms(dataset.features, vocabulary):
            cause = "holds terms of the ontology"
        elif len(restated_terms(dataset, training, training.annotated, min_genes=5)):
            cause = "holds the genes of the ontology's terms under other names"
        if cause:
            yield log_of(file).error(
                f"{cause}, so a network that is a dataset must not learn from it. Leave it out of "
                "the network, or remove `as_dataset`"
            )


def _names_terms(features: pd.Index, vocabulary: Vocabulary) -> bool:
    """Whether any feature has a term's ID, or most have a term's name."""
    if vocabulary.are_terms(features).any():
        return True
    titles = vocabulary.ontology.terms["name"].str.lower()
    words = features.str.lower().str.replace("_", " ").str.removeprefix("go ")
    return bool(words.isin(titles).mean() > 0.5)
