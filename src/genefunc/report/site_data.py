"""The tables that the report's pages load."""

from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.report.answers import Answers
from genefunc.report.overview import TOP, Overview
from genefunc.report.packing import write_in_pieces, write_packed
from genefunc.report.standing import direct_labels

GENES_PER_FILE, TERMS_PER_FILE = 512, 64
MOST_PREDICTIONS = 100_000
_ALIGNMENT = {"protein": "int32", "identity": "uint8", "coverage": "uint8"}

Owned = dict[str, tuple[np.ndarray, pd.DataFrame]]
"""Tables by name, each with the gene or the term that each of its rows belongs to."""


def write_data(answers: Answers, overview: Overview, data: Path) -> None:
    results, listed = answers.results, answers.listed
    of_homologs: dict[str, pd.DataFrame] = {}
    data.mkdir(parents=True)
    if answers.has_homologs:
        write_packed(data / "proteins.js", {"proteins": answers.homologs.proteins})
        listed, of_homologs = _with_homologs(answers)
    if answers.has_support:
        listed = listed.assign(support=answers.support.in_words(listed, answers.genes["symbol"]))
    listed = listed.drop(columns="score").assign(family=answers.families(listed))
    if results.is_new_genome:
        listed["assigned"] = answers.is_assigned(listed)
    metrics = results.metrics()
    write_packed(data / "index.js", _index(answers, metrics, overview.headline_set))
    leading = answers.leading()
    strongest = listed.join(leading.loc[leading["group"] < TOP, "group"], how="right")
    strongest = strongest.assign(family=leading["family"])
    write_packed(data / "overview.js", overview.tables() | {"strongest": strongest})
    best = listed.query("informativeness > 0").nlargest(MOST_PREDICTIONS, "informativeness")
    write_packed(data / "predictions.js", {"predictions": best})
    best = listed.loc[answers.best_for_unannotated().index]
    write_packed(data / "unannotated.js", {"unannotated": best})
    unused = answers.vocabulary[["name"]].drop(answers.terms.index, errors="ignore")
    write_packed(data / "unused.js", {"terms": unused.reset_index(names="id")})
    write_packed(data / "features.js", {"features": answers.explanations.features})
    if "previous" in results.parts:
        write_packed(data / "changes.js", answers.changes())
    if "time_courses" in results.parts:
        drawn = ("conditions", "times", "profiles")
        write_packed(data / "courses.js", {n: answers.explanations.table(n) for n in drawn})
    by_gene = _by_gene(answers, listed, of_homologs)
    write_in_pieces(data / "genes", by_gene, len(answers.genes), GENES_PER_FILE)
    by_term = _by_term(answers, listed, metrics)
    write_in_pieces(data / "terms", by_term, len(answers.terms), TERMS_PER_FILE)


def _with_homologs(answers: Answers) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """The listed pairs with their closest homolog, and the tables of homologs by gene."""
    homologs, listed = answers.homologs, answers.listed
    hits = homologs.hits[["gene", *_ALIGNMENT]].copy()
    hits[["identity", "coverage"]] = (100 * hits[["identity", "coverage"]]).round()
    hits = hits.astype(_ALIGNMENT)
    found = homologs.supporting(listed)
    support = hits.take(found["hit"]).assign(
        term=listed["term"].to_numpy()[found["pair"]],
        evidence=found["evidence"].array,
        holders=found["holders"].to_numpy(),
    )
    first = support[list(_ALIGNMENT)].set_axis(found["pair"])[~found["pair"].duplicated().array]
    closest = first.reindex(listed.index).fillna({"protein": -1}).fillna(0).astype(_ALIGNMENT)
    return listed.join(closest), {"support": support, "hits": hits.loc[homologs.closest().index]}


def _index(answers: Answers, metrics: pd.DataFrame, main_set: str) -> dict[str, pd.DataFrame]:
    results, ids = answers.results, answers.terms.index
    own = metrics[(metrics["method"] == results.default_method) & (metrics["set"] == main_set)]
    assigned = answers.listed["term"][answers.is_assigned(answers.listed)]
    facts = ["name", "aspect", "former_ids", "synonyms", "specificity", "modelled"]
    terms = answers.terms[facts].assign(
        known=answers.terms["term_genes"],
        size=results.terms["size"].reindex(ids, fill_value=0),
        assigned=np.bincount(assigned, minlength=len(ids)),
        ruled_out=ids.isin(results.ruled_out_terms),
    )
    measures = ["positives", "auc", "average_precision", "optimistic"]
    terms = terms.join(own.set_index("term")[measures].astype(float))
    terms = terms.join(results.read("predictions", "expected").set_index("term"))
    genes = answers.genes.assign(data=answers.explanations.coverage["datasets"].array)
    child, parent = results.annotations.ontology.parents.nonzero()
    return {
        "genes": genes.reset_index(names="id"),
        "terms": terms.reset_index(names="id"),
        "edges": pd.DataFrame({"child": child, "parent": parent}),
    }


def _by_gene(answers: Answers, listed: pd.DataFrame, more: dict[str, pd.DataFrame]) -> Owned:
    known = _with_positions(answers, direct_labels(answers.results.annotations.annotations))
    known["gene"] = answers.genes.index.get_indexer(known["gene"])
    new = listed[answers.is_in_gene_list(listed)].drop(columns=["known", "family"])
    tables = {"known": known, "listed": new, "negations": answers.negations, **more}
    return {name: (table["gene"].to_numpy(), table) for name, table in tables.items()}


def _by_term(answers: Answers, listed: pd.DataFrame, metrics: pd.DataFrame) -> Owned:
    results = answers.results
    named = {
        "metrics": metrics.drop(columns=["aspect", "size"]),
        "curves": results.read("evaluation", "curves"),
        "nets": results.read("predictions", "nets"),
    }
    tables = {name: _with_positions(answers, table) for name, table in named.items()}
    tables["nets"]["member"] = answers.terms.index.get_indexer(tables["nets"]["member"])
    shown = listed.drop(columns=["informativeness", "folded_into"])
    tables["listed"] = shown.reset_index(names="pair")
    tables["listed"]["status"] = answers.statuses(listed)
    tables["negations"] = answers.negations
    owned = {name: (table["term"].to_numpy(), table) for name, table in tables.items()}
    for name in answers.explanations.names:
        if name != "leads":
            table = answers.explanations.table(name)
            terms = listed["term"].to_numpy()[table["pair"]] if "pair" in table else table["term"]
            owned[name] = np.asarray(terms), table
    return owned


def _with_positions(answers: Answers, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(term=answers.terms.index.get_indexer(table["term"]))
