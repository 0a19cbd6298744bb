"""The part of reading a study that concerns its proteins, its taxon and its references."""

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.model.datasets import Dataset
from genefunc.model.inputs import (
    LanguageModel,
    ReadyVectors,
    ReferenceInputs,
    SequenceInputs,
    TaxonInputs,
)
from genefunc.model.labels import Labels
from genefunc.readers import limits
from genefunc.readers.genes.names import Names
from genefunc.readers.log import counted, examples
from genefunc.readers.proteins.constraints import join_constraints, read_constraints
from genefunc.readers.proteins.embedding import read_model, read_vectors
from genefunc.readers.proteins.proteome import (
    genes_of_proteins,
    longest_of_each_gene,
    read_proteins,
)
from genefunc.readers.proteins.references import join_references, read_reference
from genefunc.readers.proteins.suggestions import (
    has_interpro_entries,
    read_domain_terms,
    read_predictions,
    terms_of_domains,
)
from genefunc.readers.proteins.taxa import (
    common_ancestor,
    lineage_table,
    read_taxon,
    taxa_of,
)
from genefunc.readers.reading import Reading
from genefunc.readers.terms.selection import allowed_terms, named_terms
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.sequences.exclusions import Exclusions
from genefunc.sequences.stored import as_constraints
from genefunc.sequences.taxonomy import describe, lineage, name_of
from genefunc.study.schema import Study
from genefunc.study.sources import each_file


class SequenceReading:
    """Its steps come in the order of its methods. Each does nothing if the study lacks its keys."""

    def __init__(self, study: Study, reading: Reading) -> None:
        self.study, self.reading, self.number = study, reading, 0
        self.records: pd.DataFrame | None = None
        self.proteins: pd.DataFrame | None = None
        self.suggestions: dict[str, pd.DataFrame] = {}
        with reading.attempt():
            self.number = read_taxon(study.taxon, "taxon")
        self.names: Names | None = None
        if study.proteins:
            with reading.attempt():
                self.records = read_proteins(study.proteins, reading.open(study.proteins))

    def own_genes(self) -> tuple[pd.DataFrame, Names] | None:
        """For a study without a gene table."""
        if self.records is None or not self.study.proteins:
            return None
        log = self.reading.log(self.study.proteins)
        genes, names = genes_of_proteins(self.records, self.study.proteins, log)
        with self.reading.attempt():
            log.limit(len(genes), limits.GENES, "genes")
        return genes, names

    def match(self, names: Names) -> None:
        """Give each gene its protein."""
        if self.records is None or not self.study.proteins:
            return
        log, self.names = self.reading.log(self.study.proteins), names
        with self.reading.attempt():
            proteins = longest_of_each_gene(self.records, names, log)
            taxa = taxa_of(proteins, self.number, log)
            if not any(map(lineage, taxa.unique().tolist())):
                raise log.error("its headers name no known organism; give `taxon`, of any rank")
            self.proteins = proteins[["protein", "description", "length", "sequence"]]
            self.proteins = self.proteins.assign(taxon=taxa)

    @property
    def genes(self) -> list[str]:
        """Those that have a protein."""
        return [] if self.proteins is None else self.proteins.index.tolist()

    @property
    def taxa(self) -> list[int]:
        if self.proteins is None:
            return [self.number] if self.number else []
        return sorted(self.proteins["taxon"].unique().tolist())

    def taxon(self, vocabulary: Vocabulary | None, labels: Labels | None) -> TaxonInputs | None:
        files, logs = [], []
        for file in self.study.taxon_constraints:
            with self.reading.attempt():
                log = self.reading.open(file)
                if vocabulary:
                    files.append(read_constraints(file, log, vocabulary))
                    logs.append(log)
        if not (vocabulary and self.taxa) or len(files) < len(self.study.taxon_constraints):
            return None
        rows, ontology = join_constraints(files, logs), vocabulary.ontology
        exclusions = Exclusions(ontology, as_constraints(rows), None)
        marked = np.ones(len(ontology.ids), bool)
        # Taxa that differ in no group that a constraint names need not be tried again.
        named = {int(taxon) for taxon in rows["taxon"] if taxon.isdigit()} | {1}
        for taxon in {frozenset(named & lineage(t).keys()): t for t in self.taxa}.values():
            marked &= exclusions(lineage(taxon))
        number, ruled_out = common_ancestor(self.taxa), ontology.ids[marked]
        if not logs:
            self.reading.log(self.study.ontology).warn(
                "No `taxon_constraints` are given, so GO's own knowledge of what "
                f"{name_of(number)} cannot have is not applied."
            )
        else:
            logs[0].note(f"In all, {describe(number)} cannot have {counted(marked.sum(), 'term')}.")
        if labels and logs and (known := labels.annotations["term"].isin(ruled_out)).any():
            logs[0].warn(
                f"The constraints rule out {counted(known.sum(), 'annotation')} of the study's own "
                f"({examples(labels.annotations['term'][known].unique())}). Those terms are not "
                "predicted. If they are many, check `taxon`."
            )
        return TaxonInputs(number, name_of(number), rows, ruled_out)

    def possible(self, terms: pd.Index, taxon: TaxonInputs | None) -> pd.Index:
        """Those of the terms that the organism can have."""
        kept = terms[~terms.isin(taxon.ruled_out)] if taxon else terms
        if taxon and kept.empty:
            raise InputError("taxon", f"the constraints leave {taxon.name} no term to predict")
        return kept

    def suggest(self, names: Names, datasets: dict[str, Dataset], vocabulary: Vocabulary) -> None:
        """Read what domains and other programs say of the genes."""
        study, reading = self.study, self.reading
        if file := study.interpro2go:
            with reading.attempt():
                mapping = read_domain_terms(file, reading.open(file), vocabulary)
                found = terms_of_domains(mapping, datasets, reading.log(file))
                self.suggestions["interpro2go"] = found
        elif not study.annotations:
            for name in filter(lambda name: has_interpro_entries(datasets[name]), datasets):
                reading.log(study.datasets[name]).note(
                    "With the key `interpro2go: true`, GO's terms for these domains count too."
                )
        for name, output in study.predictions.items():
            with reading.attempt():
                log = reading.open(output)
                self.suggestions[name] = read_predictions(output, log, names, vocabulary)

    def inputs(
        self,
        vocabulary: Vocabulary | None,
        modelled: pd.Index,
        taxon: TaxonInputs | None,
        later: Labels | None,
    ) -> SequenceInputs | None:
        reference = self._reference(vocabulary)
        if self.proteins is None or not (reference and vocabulary):
            return None
        if self.study.proteins:
            self.reading.log(self.study.proteins).source.origins = ["sequence"]
        terms = modelled
        with self.reading.attempt():
            carried = allowed_terms(self.study.terms, reference.labels.ontology, vocabulary)
            if carried.empty and modelled.empty:
                raise InputError("terms", "the references have no term that it allows")
            terms = self.possible(carried.union(modelled), taxon)
            if lacking := named_terms(self.study.terms.only or [], vocabulary) - set(terms):
                self.reading.log(self.study.ontology).warn(
                    f"{counted(len(lacking), 'term')} of `terms.only` will not be scored "
                    f"({examples(sorted(lacking))}): no reference protein has them, or the "
                    "organism cannot."
                )
        if later and (share := _share_in_reference(later, self.proteins, reference)) > 0.2:
            self.reading.log(each_file(self.study.evaluation.later_annotations)[0]).warn(
                f"A reference gives {share:.0%} of these annotations to the very same proteins, so "
                "the measured accuracy is too high. Hide the species with `without_taxa`."
            )
        lineages = lineage_table([*self.taxa, *reference.proteins["taxon"].unique().tolist()])
        embedding = self._embedding(reference)
        return SequenceInputs(
            self.proteins, reference, terms, lineages, embedding, self.suggestions
        )

    def _embedding(self, reference: ReferenceInputs) -> LanguageModel | ReadyVectors | None:
        if keys := self.study.embedding:
            with self.reading.attempt():
                if keys.model:
                    return read_model(self.reading.log(keys.model))
                assert self.names
                return read_vectors(keys, self.proteins, self.names, reference, self.reading)
        return None

    def _reference(self, vocabulary: Vocabulary | None) -> ReferenceInputs | None:
        study, read = self.study, {}
        own = self.proteins if study.annotations else None
        ontology = self.reading.log(study.ontology).source.sha256
        key = [ontology, study.ontology.model_dump(mode="json", exclude={"path"})]
        for name, files in study.references.items():
            logs, wanted = [], [files.proteins, *each_file(files.annotations)]
            for file in wanted:
                with self.reading.attempt():
                    logs.append(self.reading.open(file))
            with self.reading.attempt():
                if vocabulary and len(logs) == len(wanted):
                    read[name] = read_reference(files, logs, vocabulary, key, own)
        if vocabulary and read and len(read) == len(study.references):
            return join_references(read, vocabulary)
        return None


def _share_in_reference(truth: Labels, proteins: pd.DataFrame, reference: ReferenceInputs) -> float:
    """Of the annotations, those that a reference has for the same sequence in the same taxon."""
    keys = ["sequence", "taxon"]
    copies = proteins[keys].reset_index().merge(reference.proteins[keys].reset_index(names="copy"))
    stated = reference.labels.annotations[["gene", "term"]].rename(columns={"gene": "copy"})
    pairs = truth.annotations[["gene", "term"]].drop_duplicates()
    known = copies[["gene", "copy"]].merge(stated)[["gene", "term"]].drop_duplicates()
    return len(pairs.merge(known)) / len(pairs)
