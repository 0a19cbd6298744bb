"""What a run records beside its scores: its inputs as they were read, and the run before it."""

import json
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.inputs import SequenceInputs, TaxonInputs
from genefunc.store.folders import is_whole
from genefunc.store.index import read_index
from genefunc.store.objects import Parts, label_parts
from genefunc.study.schema import Study


def plan_record(builder: PlanBuilder, study: Study, out: Path) -> None:
    inputs, parts = builder.inputs, builder.parts
    sources = pd.DataFrame(map(asdict, inputs.sources))
    parts["genes"] = builder.snapshot("genes", {"genes": inputs.genes.reset_index(names="gene")})
    parts["training"] = builder.training_folder
    parts["labels"] = builder.snapshot("labels", label_parts(inputs.labels))
    if inputs.later_labels is not None:
        parts["later_labels"] = builder.snapshot("labels", label_parts(inputs.later_labels))
    audit = {"sources": sources, "dropped": inputs.dropped, "rescued": inputs.rescued}
    parts["sources"] = builder.snapshot("sources", audit)
    parts["study"] = builder.snapshot("study", {"study": pd.DataFrame({"json": [_as_json(study)]})})
    parts["raw_datasets"] = builder.dataset_folders
    titles = [(n, *title) for n, data in inputs.datasets.items() for title in data.titles.items()]
    if titles:
        named = pd.DataFrame(sorted(titles), columns=["dataset", "feature", "name"])
        parts["titles"] = builder.snapshot("titles", {"titles": named})
    if inputs.names is not None:
        parts["names"] = builder.snapshot("names", {"names": inputs.names})
    if inputs.subsets is not None:
        parts["subsets"] = builder.snapshot("subsets", {"subsets": inputs.subsets})
    if study.genes and ("genes", "GFF3") in {(one.role, one.format) for one in inputs.sources}:
        # The file is copied as it is, so its name keeps the ending that says how it is packed.
        path = Path(study.genes.path)
        parts["gene_models"] = builder.snapshot("gene_models", {f"models{path.suffix}": path})
    if inputs.vocabulary is not None:
        parts["vocabulary"] = builder.snapshot("vocabulary", {"terms": inputs.vocabulary})
    if inputs.taxon:
        parts["taxon"] = builder.snapshot("taxon", _taxon_parts(inputs.taxon, inputs.sequences))
    builder.store_traits()
    if previous := _previous_run(builder, out):
        parts["previous"] = previous


def _taxon_parts(taxon: TaxonInputs, sequences: SequenceInputs | None) -> Parts:
    parts = {
        "taxon": pd.DataFrame({"taxon": [taxon.number], "name": [taxon.name]}),
        "ruled_out": pd.DataFrame({"term": taxon.ruled_out}),
    }
    if sequences:
        parts["proteins"] = sequences.proteins.drop(columns="sequence").reset_index()
    return parts


def _as_json(study: Study) -> str:
    """With every default. Paths stay as written, so that it can be moved."""
    written = {role: file.location for role, file in study.files().items()}
    portable = study.with_paths(written)  # type: ignore[arg-type]
    return json.dumps(portable.model_dump(mode="json", exclude={"data_folder"}))


def _previous_run(builder: PlanBuilder, out: Path) -> str | None:
    """The published folder of the last run that had other labels or other default scores."""
    if (index := read_index(out)) is None or not index.tables:
        return None
    same_scores = next(iter(index.tables.values())) == next(iter(builder.tables.values()))
    unchanged = same_scores and index.parts["labels"] == builder.parts["labels"]
    previous = index.parts.get("previous") if unchanged else index.publication
    return previous if previous and is_whole(out / previous) else None
