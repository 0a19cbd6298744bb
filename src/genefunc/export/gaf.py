"""Predictions as GAF 2.2, by the specification and GO's annotation rules."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.export.identifiers import OWN, UNFIT, global_ids
from genefunc.export.selection import Selection
from genefunc.export.witnesses import witnesses
from genefunc.model.go import ASPECTS, COMPLEXES, PLAIN_RELATIONS
from genefunc.output.spreadsheet import write_unquoted
from genefunc.readers.log import counted, examples
from genefunc.report.pairs import most_specific
from genefunc.version import __version__

BINDING = "GO:0005488"
SELF_BINDING = ["GO:0032840", "GO:0042803", "GO:0043621", "GO:0051260", "GO:0051289", "GO:0070207"]
PAPERS = dict.fromkeys(
    ["svm", "hier_mb", "hier_bfs", "naive_bayes", "ensemble"], "DOI:10.1186/gb-2008-9-s1-s3"
)


@dataclass(frozen=True)
class GafOrigin:
    """What every row of a GAF must state, and results do not know."""

    taxon: int
    database: str | None
    reference: str | None
    assigned_by: str
    object_type: str


def write_gaf(selection: Selection, path: Path, origin: GafOrigin) -> int:
    """The most specific candidates, as IEA. Known annotations stay in their own file."""
    ontology, genes = selection.ontology, selection.results.genes
    entries = most_specific(_allowed(selection), ontology).sorted_indices().tocoo()
    pairs = pd.DataFrame({"gene": entries.row, "term": entries.col})
    terms = ontology.terms.iloc[entries.col].reset_index()
    letters = terms["aspect"].map({aspect: letter for letter, aspect in ASPECTS.items()})
    if letters.isna().any():
        raise GenefuncError("GAF holds terms of the Gene Ontology only; choose another --format.")
    is_complex = terms["term"].isin(selection.subset(COMPLEXES))

    ids = _gene_ids(selection, origin, np.unique(entries.row))
    own = ids.take(entries.row).reset_index(drop=True)
    model = f"{OWN}:{selection.method}-{__version__}"
    sources = witnesses(selection.results, pairs, ids["whole"]).fillna(model)
    # GORULE:0000046: the partner in binding to itself is the gene.
    binds_itself = (ontology.ancestors @ ontology.ids.isin(SELF_BINDING))[entries.col]
    columns = {
        "database": own["database"],
        "id": own["local"],
        "symbol": selection.results.symbols.str.replace("|", "_", regex=False).array[entries.row],
        "relation": letters.map(PLAIN_RELATIONS).mask(is_complex, "part_of"),
        "term": terms["term"],
        "reference": origin.reference or PAPERS.get(selection.method, model),
        "evidence": "IEA",
        "with": sources.mask(binds_itself, own["whole"]),
        "aspect": letters,
        "name": "",
        "synonyms": genes["synonyms"].array[entries.row],
        "type": origin.object_type,
        "taxon": f"taxon:{origin.taxon}",
        "date": f"{date.today():%Y%m%d}",
        "assigned_by": origin.assigned_by,
        "extension": "",
        "form": "",
    }
    header = ["gaf-version: 2.2", f"generated-by: {origin.assigned_by}"]
    header += [f"date-generated: {date.today()}", *selection.heading]
    write_unquoted(path, pd.DataFrame(columns), [f"!{line}" for line in header])
    return len(pairs)


def _allowed(selection: Selection) -> sparse.csr_array:
    """GORULE:0000005 bars bare binding, and GORULE:0000065 the terms that are soon obsolete."""
    barred = selection.ontology.ids.isin(
        [BINDING, *selection.subset("gocheck_obsoletion_candidate")]
    )
    allowed = selection.candidates @ sparse.diags_array(~barred, dtype="f4")
    if lost := selection.candidates.nnz - allowed.nnz:
        selection.remarks.append(
            f"GO's rules bar {counted(lost, 'prediction')}: of bare binding, or of a term that is "
            "to be made obsolete."
        )
    return allowed


def _gene_ids(selection: Selection, origin: GafOrigin, used: np.ndarray) -> pd.DataFrame:
    """Of all genes. The user is told what was assumed of those that are `used`."""
    genes = selection.results.genes.index
    ids = global_ids(genes, origin.database)
    if len(alike := genes[ids["whole"].duplicated(keep=False)]):
        raise GenefuncError(f"A GAF cannot tell {examples(alike)} apart; choose another --format.")
    if len(changed := genes[used][genes[used].str.contains(UNFIT)]):
        selection.remarks.append(
            f"In {counted(len(changed), 'ID')} ({examples(changed)}), `_` replaces the characters "
            "that GO refuses."
        )
    databases = examples(ids["database"].take(used).unique())
    if len(used):
        selection.remarks.append(
            f"The IDs are given as those of {databases} (--database), and each gene's product as "
            f"{origin.object_type} (--object-type)."
        )
    return ids
