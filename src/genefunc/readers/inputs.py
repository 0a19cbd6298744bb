"""Read and check everything that a study names."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError, InputError, InputErrors
from genefunc.model.datasets import Dataset
from genefunc.model.inputs import Inputs
from genefunc.model.labels import Labels
from genefunc.progress import Step
from genefunc.readers import cautions, limits
from genefunc.readers.datasets.assembly import assemble, read_part, without_terms
from genefunc.readers.genes.gene_table import read_genes
from genefunc.readers.genes.mappings import read_mapping, read_orthologs, with_mapping
from genefunc.readers.genes.names import Names, OpenNames
from genefunc.readers.genes.universe import refuse_copies_in_data
from genefunc.readers.log import FileLog, counted
from genefunc.readers.network import read_network
from genefunc.readers.terms.labels import annotated_ids, as_labels, read_annotations
from genefunc.readers.terms.obo import read_ontology
from genefunc.readers.terms.same_run import features_behind_labels
from genefunc.readers.terms.selection import choose_terms, hashed_test_genes, read_test_genes
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.store.digests import file_checksum
from genefunc.study.datasets import DatasetFile
from genefunc.study.files import File
from genefunc.study.schema import Evaluation, Study
from genefunc.study.sources import AnnotationFile, each_file


def read_inputs(study: Study) -> Inputs:
    """Read a study whose files are all local. Raises `InputErrors`, with every file's fault."""
    with Step("Reading the inputs") as step:
        return _read(study, _Reading(study, step))


def _read(study: Study, reading: "_Reading") -> Inputs:
    genes, names = _genes(study, reading)
    vocabulary = None
    with reading.attempt():
        vocabulary = read_ontology(study.ontology, reading.open(study.ontology))
    own, newer = each_file(study.annotations), each_file(study.evaluation.later_annotations)
    if vocabulary and not study.genes:
        annotated = cache(partial(annotated_ids, own, vocabulary))
        names = OpenNames(lambda word: word in annotated())
    read = {
        name: _dataset(file, names, reading, vocabulary) for name, file in study.datasets.items()
    }
    datasets = {name: dataset for name, dataset in read.items() if dataset}
    if datasets.keys() == read.keys():
        genes, names = _universe(study, genes, names, datasets, reading)

    labels = _labels(own, names, vocabulary, reading)
    later = _labels(newer, names, vocabulary, reading, own[0])
    for file in own + newer:
        found = features_behind_labels(file, study.datasets, datasets, names, reading.log)
        reading.errors += found
    is_test = _test_genes(study, names, reading)
    if labels and not study.genes and genes is not None:
        logs = {name: reading.log(file) for name, file in study.datasets.items()}
        reading.errors += cautions.strangers(datasets, labels.genes[labels.annotated], logs)
    network = None
    if labels and vocabulary and genes is not None:
        training = labels.hiding(genes.index[is_test]) if is_test.any() else labels
        with reading.attempt():
            terms = choose_terms(study.terms, training, vocabulary, reading.log(own[0]))
        _caution(study, datasets, training, vocabulary, reading)
        if study.network:
            more = partial(_dataset, names=names, reading=reading)
            with reading.attempt():
                network = read_network(study, datasets, training, vocabulary, more, reading.log)
    if reading.errors:
        raise InputErrors({str(error): error for error in reading.errors}.values())

    assert genes is not None and labels
    for name, dataset in datasets.items():
        source = reading.log(study.datasets[name]).source
        source.summary += f", {len(dataset.genes) / len(genes):.0%} of the study's"
    sources = [log.source for log in reading.logs.values()]
    genes = genes.assign(is_test=is_test)
    entries = names.entries.sort_values(["name", "rank", "gene"]).drop_duplicates(ignore_index=True)
    dropped, rescued = reading.dropped(), reading.rescued()
    return Inputs(
        genes, labels, later, terms, datasets, sources, dropped, network, entries, rescued
    )


class _Reading:
    """The logs of a study's files, and the errors met so far."""

    def __init__(self, study: Study, step: Step) -> None:
        self.step = step
        self.logs = {id(file): FileLog(role, file) for role, file in study.files().items()}
        self.errors: list[GenefuncError] = []

    def log(self, file: File) -> FileLog:
        return self.logs[id(file)]

    def open(self, file: File) -> FileLog:
        """A file's log, once the file is found to be there and of a size that can be read."""
        log = self.log(file)
        self.step.advance()
        self.step.what = f"Reading input {self.step.done} of {len(self.logs)}"
        if isinstance(file.path, str):
            raise InputError(file.location, "is a URL, which `fetch_inputs` must fetch first")
        try:
            if log.path.stat().st_size > limits.FILE_BYTES:
                raise log.error(f"has over {limits.FILE_BYTES:,} bytes, the limit")
            if not log.path.is_file():
                raise log.error("is a folder or a pipe, where a file is needed")
            log.source.sha256 = file_checksum(log.path)
        except FileNotFoundError:
            close = []
            with suppress(OSError):
                beside = [path.name for path in log.path.parent.iterdir()]
                close = difflib.get_close_matches(log.path.name, beside, 1, 0.8)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise log.error(f"no such file, given for {log.source.role}{hint}") from None
        except OSError as error:
            raise log.error(f"cannot be read: {error.strerror}") from None
        return log

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keep a fault for later, and go on with the next file."""
        try:
            yield
        except InputError as error:
            self.errors.append(error)
        except InputErrors as several:
            self.errors += several.errors

    def dropped(self) -> pd.DataFrame:
        columns = {"role": str, "item": str, "reason": str, "rows": int}
        return _joined([table for log in self.logs.values() for table in log.dropped], columns)

    def rescued(self) -> pd.DataFrame:
        columns = {"role": str, "item": str, "name": str, "gene": str, "how": str, "rows": int}
        return _joined([table for log in self.logs.values() for table in log.rescued], columns)


def _joined(tables: list[pd.DataFrame], columns: dict[str, type]) -> pd.DataFrame:
    joined = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return joined.reindex(columns=list(columns)).astype(columns)


def _genes(study: Study, reading: _Reading) -> tuple[pd.DataFrame | None, Names]:
    """Without sound gene tables any ID is taken, so that other files show their own faults only."""
    genes = None
    names: Names = OpenNames()
    if study.genes:
        with reading.attempt():
            genes, names = read_genes(study.genes, reading.open(study.genes))
    for file in study.mappings:
        with reading.attempt():
            columns = read_mapping(file, reading.open(file), names)
            names = names if names.is_open else with_mapping(names, columns, reading.log(file))
    return (None, OpenNames()) if reading.errors else (genes, names)


def _dataset(
    dataset: DatasetFile, names: Names, reading: _Reading, predicted: Vocabulary | None = None
) -> Dataset | None:
    """`predicted` has the terms that the dataset is to predict, and so must not hold."""
    parts, files = [], [dataset, *dataset.plus]
    for file in files:
        with reading.attempt():
            log, own = reading.open(file), names
            if file.orthologs:
                own = read_orthologs(file.orthologs, reading.open(file.orthologs), names)
            part = read_part(file, dataset, log, own)
            if predicted and not dataset.keep_terms:
                part = without_terms(part, predicted.are_terms, log)
            parts.append(part)
    with reading.attempt():
        if len(parts) == len(files):
            return assemble(dataset, parts, names.ids, reading.log(dataset))
    return None


def _labels(
    files: list[AnnotationFile],
    names: Names,
    vocabulary: Vocabulary | None,
    reading: _Reading,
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


def _test_genes(study: Study, names: Names, reading: _Reading) -> np.ndarray:
    if file := study.evaluation.test_genes:
        with reading.attempt():
            return read_test_genes(file, reading.open(file), names)
    if share := study.evaluation.test_share:
        return hashed_test_genes(names.ids, share, study.seed)
    return np.zeros(len(names.ids), bool)


def _caution(
    study: Study,
    datasets: dict[str, Dataset],
    training: Labels,
    vocabulary: Vocabulary,
    reading: _Reading,
) -> None:
    cautions.warn_of_terms(datasets, vocabulary, reading.log(each_file(study.annotations)[0]))
    if study.evaluation != Evaluation():
        files = (file for dataset in study.datasets.values() for file in (dataset, *dataset.plus))
        reading.errors += cautions.combined_scores((file, reading.log(file)) for file in files)
    cuts = [file.until for file in each_file(study.annotations) if file.until]
    newest = max(cuts, default=training.annotations["date"].max())
    if (later := each_file(study.evaluation.later_annotations)) and not pd.isna(newest):
        cautions.warn_if_newer(study.datasets, newest.year, reading.log(later[0]))


def _universe(
    study: Study,
    genes: pd.DataFrame | None,
    names: Names,
    datasets: dict[str, Dataset],
    reading: _Reading,
) -> tuple[pd.DataFrame | None, Names]:
    """The genes to score, now that it is known which have data."""
    covered = sorted({gene for dataset in datasets.values() for gene in dataset.genes.tolist()})
    ids = pd.Index(covered, name="gene", dtype=str)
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
            f"No dataset has {counted(len(lacking), 'gene')}; `with_data: true` leaves them out."
        )
        return genes, names
    log.drop(lacking.to_series(), "no dataset has the gene")
    log.source.summary = counted(len(ids), "gene")
    return genes.loc[ids], names.among(ids)
