"""Other tools' scores as score tables of a study, to be evaluated beside its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.traits import Traits
from genefunc.papers.guan2008.alignment import align
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.scores import read_scores
from genefunc.readers.terms.obo import read_ontology
from genefunc.steps.evaluate import plan_evaluation
from genefunc.study.files import TableFile
from genefunc.study.schema import Study


def plan_rivals(builder: PlanBuilder, study: Study, files: Sequence[Path]) -> PlanBuilder:
    """Evaluate a table for each file, named after it. A gene that a file lacks ranks last."""
    vocabulary = read_ontology(study.ontology, FileLog("ontology", study.ontology))
    genes, tables = builder.inputs.genes.index, {}
    for path in files:
        log = FileLog("scores", file := TableFile(path=path))
        scores = read_scores(file, log, vocabulary)
        known, modelled = scores.genes.isin(genes), scores.terms.isin(builder.inputs.terms)
        if not known.any():
            raise log.error(f"names none of the study's gene IDs, such as {examples(genes[:2])}")
        if not modelled.any():
            raise log.error("scores none of the study's terms")
        name = path.name.partition(".")[0]
        if name in tables or name in builder.tables:
            raise log.error(f"would be shown as {name}, which is taken; rename the file")
        left_out = f"{counted((~known).sum(), 'gene')} and {counted((~modelled).sum(), 'term')}"
        log.note(f"Left out {left_out} that the study lacks.")
        parts = {
            "genes": pd.DataFrame({"gene": scores.genes[known]}),
            "terms": pd.DataFrame({"term": scores.terms[modelled]}),
            "values": np.ascontiguousarray(scores.values[known][:, modelled]),
        }
        job = builder.add(
            "experiment",
            align,
            f"Align the scores of {name}",
            {"scores": builder.snapshot("scores", parts), "genes": builder.genes_folder},
            {"remarks": f"{path.name}: {' '.join([*log.source.notes, *log.source.warnings])}"},
            label=name,
            memory_mb=4 * builder.table_mb(int(modelled.sum())),
        )
        tables[name] = [job]
    traits = dict.fromkeys(tables, Traits("another tool", "score", "cross_fitted"))
    rivals = replace(builder, tables=tables, traits=traits, parts=dict(builder.parts))
    rivals.store_traits()
    plan_evaluation(rivals)
    return rivals
