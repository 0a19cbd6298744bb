"""Read and check everything that a study names."""

from functools import cache, partial

import numpy as np
import pandas as pd

from genefunc.errors import InputErrors
from genefunc.model.datasets import Dataset
from genefunc.model.inputs import Inputs
from genefunc.model.labels import Labels
from genefunc.progress import Step
from genefunc.readers import cautions
from genefunc.readers.datasets.assembly import assemble, read_part
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.genes.gene_table import read_genes
from genefunc.readers.genes.mappings import read_mapping, read_orthologs, with_mapping
from genefunc.readers.genes.names import Names, OpenNames
from genefunc.readers.genes.universe import refuse_copies_in_data
from genefunc.readers.log import counted
from genefunc.readers.network import read_network
from genefunc.readers.proteins.study import SequenceReading
from genefunc.readers.reading import Reading
from genefunc.readers.terms.labels import annotated_ids, as_labels, read_annotations
from genefunc.readers.terms.obo import read_ontology
from genefunc.readers.terms.same_run import features_behind_labels
from genefunc.readers.terms.selection import choose_terms, hashed_test_genes, read_test_genes
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.datasets import DatasetFile
from genefunc.study.schema import Study
from genefunc.study.sources import AnnotationFile, each_file


def read_inputs(study: Study) -> Inputs:
    """Read a study whose files are all local. Raises `InputErrors`, with every file's fault."""
    with Step("Reading the inputs") as step:
        return _read(study, Reading(study, step))


def _read(study: Study, reading: Reading) -> Inputs:
    sequences = SequenceReading(study, reading)
    genes, names = _genes(study, reading, sequences)
    has_genes = study.genes or study.proteins
    vocabulary = None
    with reading.attempt():
        vocabulary = read_ontology(study.ontology, reading.open(study.ontology))
    own, newer = each_file(study.annotations), each_file(study.evaluation.later_annotations)
    if vocabulary and not has_genes:
        names = OpenNames(cache(partial(annotated_ids, own, vocabulary)))
    # Networks come last, as their formats offer several kinds of ID to match the others' with.
    order = sorted(study.datasets, key=lambda name: study.datasets[name].kind == "network")
    read = {name: _dataset(study.datasets[name], names, reading, vocabulary) for name in order}
    datasets = {name: dataset for name in study.datasets if (dataset := read[name])}
    if datasets.keys() == read.keys():
        genes, names = _universe(study, genes, names, datasets, reading, sequences.genes)

    labels = _labels(own, names, vocabulary, reading)
    later = _labels(newer, names, vocabulary, reading, next(iter(own), None))
    for file in own + newer:
        found = features_behind_labels(file, study.datasets, datasets, names, reading.log)
        reading.errors += found
    is_test = _test_genes(study, names, reading)
    if labels and not has_genes and genes is not None:
        logs = {name: reading.log(file) for name, file in study.datasets.items()}
        reading.errors += cautions.strangers(datasets, labels.genes[labels.annotated], logs)
    network, terms = None, pd.Index([], dtype=str)
    taxon = sequences.taxon(vocabulary, labels)
    if labels and vocabulary and genes is not None:
        training = labels.hiding(genes.index[is_test]) if is_test.any() else labels
        with reading.attempt():
            terms = choose_terms(study.terms, training, vocabulary, reading.log(own[0]))
            terms = sequences.possible(terms, taxon)
        for name, dataset in datasets.items():
            log = reading.log(study.datasets[name])
            kept = terms if study.datasets[name].keep_terms else None
            views = training, labels, later
            reading.errors += cautions.restated(dataset, views, is_test, kept, log)
        _caution(study, training, reading)
        if study.network:
            more = partial(_dataset, names=names, reading=reading)
            with reading.attempt():
                network = read_network(study, datasets, training, vocabulary, more, reading.log)
    if vocabulary and genes is not None and datasets.keys() == read.keys():
        sequences.suggest(names, datasets, vocabulary)
    carried = sequences.inputs(vocabulary, terms, taxon, later)
    if reading.errors:
        raise InputErrors({str(error): error for error in reading.errors}.values())

    assert genes is not None and vocabulary
    labels = labels or Labels.none(genes.index, vocabulary.ontology)
    for name, dataset in datasets.items():
        source = reading.log(study.datasets[name]).source
        source.summary += f", {len(dataset.genes) / len(genes):.0%} of the study's"
    sources = [log.source for log in reading.logs.values()]
    genes = genes.assign(is_test=is_test)
    entries = names.entries.sort_values(["name", "rank", "gene"]).drop_duplicates(ignore_index=True)
    dropped, rescued = reading.dropped(), reading.rescued()
    return Inputs(
        genes,
        labels,
        later,
        terms,
        datasets,
        sources,
        dropped,
        network,
        entries,
        rescued,
        carried,
        taxon,
        vocabulary.subsets,
        vocabulary.table(),
    )


def _genes(
    study: Study, reading: Reading, sequences: SequenceReading
) -> tuple[pd.DataFrame | None, Names]:
    """Without sound gene tables any ID is taken, so that other files show their own faults only."""
    genes = None
    names: Names = OpenNames()
    if study.genes:
        with reading.attempt():
            genes, names = read_genes(study.genes, reading.open(study.genes))
    elif own := sequences.own_genes():
        genes, names = own
    for file in study.mappings:
        with reading.attempt():
            columns = read_mapping(file, reading.open(file), names)
            names = names if names.is_open else with_mapping(names, columns, reading.log(file))
    if reading.errors:
        return None, OpenNames()
    sequences.match(names)
    return genes, names


def _dataset(
    dataset: DatasetFile, names: Names, reading: Reading, predicted: Vocabulary | None = None
) -> Dataset | None:
    """`predicted` has the terms that the dataset is to predict, and so must not hold."""
    parts, files = [], [dataset, *dataset.plus]
    for file in files:
        with reading.attempt():
            log, own = reading.open(file), names
            if file.orthologs:
                own = read_orthologs(file.orthologs, reading.open(file.orthologs), names)
            data = OpenFile(file, dataset, log, own, reading.open)
            parts.append(read_part(data, predicted.are_terms if predicted else None))
    with reading.attempt():
        if len(parts) == len(files):
            return assemble(parts, names.ids)
    return None


def _labels(
    files: list[AnnotationFile],
    names: Names,
    vocabulary: Vocabulary | None,
    reading: Reading,
    like: AnnotationFile | None = None,
) -> Labels | None:
    """The choice of evidence and relations follows that of `like`, unless a file has its own."""
    parts = []
    for file in files:
        with reading.attempt():
            log = reading.open(file)
            keys = ["evidence", "exclude_evidence", "relations"] if like else []
            shared = {key: getattr(like, key) for key in keys if getattr(file, key) is None}
            if vocabulary:
                chosen = file.model_copy(update=shared)
                parts.append(read_annotations(chosen, log, names, vocabulary))
    if not (vocabulary and files and len(parts) == len(files)):
        return None
    return as_labels(parts, names.ids, vocabulary.ontology, reading.log(files[0]))


def _test_genes(study: Study, names: Names, reading: Reading) -> np.ndarray:
    if file := study.evaluation.test_genes:
        with reading.attempt():
            return read_test_genes(file, reading.open(file), names)
    if share := study.evaluation.test_share:
        return hashed_test_genes(names.ids, share, study.seed)
    return np.zeros(len(names.ids), bool)


def _caution(study: Study, training: Labels, reading: Reading) -> None:
    cuts = [file.until for file in each_file(study.annotations) if file.until]
    newest = max(cuts, default=training.annotations["date"].max())
    if (later := each_file(study.evaluation.later_annotations)) and not pd.isna(newest):
        cautions.warn_if_newer(study.datasets, newest.year, reading.log(later[0]))


def _universe(
    study: Study,
    genes: pd.DataFrame | None,
    names: Names,
    datasets: dict[str, Dataset],
    reading: Reading,
    with_protein: list[str],
) -> tuple[pd.DataFrame | None, Names]:
    """The genes to score, now that it is known which have data."""
    if study.proteins and not (study.genes and with_protein):
        return genes, names
    covered = {gene for dataset in datasets.values() for gene in dataset.genes.tolist()}
    ids = pd.Index(sorted(covered.union(with_protein)), name="gene", dtype=str)
    if not study.genes:
        with reading.attempt():
            own = {reading.log(study.datasets[name]): data.genes for name, data in datasets.items()}
            refuse_copies_in_data(ids, own)
        return pd.DataFrame({"symbol": "", "synonyms": ""}, ids, dtype=str), Names.of_ids(ids)
    if genes is None or len(ids) == len(genes):
        return genes, names
    log, lacking = reading.log(study.genes), genes.index.difference(ids)
    if not study.genes.with_data:
        log.note(
            f"No dataset{' or protein' * bool(with_protein)} has {counted(len(lacking), 'gene')}; "
            "`with_data: true` leaves them out."
        )
        return genes, names
    log.drop(lacking.to_series(), "no dataset has the gene")
    log.source.summary = counted(len(ids), "gene")
    return genes.loc[ids], names.among(ids)
