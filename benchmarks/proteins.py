"""Accuracy, calibration and the forecast of finished studies that have no labels of their own.

python benchmarks/proteins.py OBO REFERENCE_ANNOTATIONS RESULTS TRUTH [RESULTS TRUTH ...]

The annotations and each truth are tables with the columns `gene` and `term`. Fmax is CAFA's, as
cafaeval computes it with `no_orphans=True` and steps of 0.01; `--cafaeval` prints its figures too.
The weights are the information accretion of the whole reference.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from xopen import xopen

import genefunc
from genefunc.evaluation.cafa import information_accretion
from genefunc.model.labels import Labels
from genefunc.readers.log import FileLog
from genefunc.readers.terms.obo import read_ontology
from genefunc.study.sources import OntologyFile

STEPS = 100
BINS = 5


def read_labels(path, ontology):
    rows = pd.read_csv(path, sep="\t", dtype=str)[["gene", "term"]]
    rows = rows[rows["term"].isin(ontology.ids)].assign(evidence="", date=pd.NaT)
    return Labels.of(pd.Index(sorted(set(rows["gene"]))), ontology, rows)


def pairs_of(scores, genes, terms):
    """A table of gene, term and score from a sparse array."""
    scores = scores.tocoo()
    gene = pd.Categorical.from_codes(scores.row, genes)
    term = pd.Categorical.from_codes(scores.col, terms)
    return pd.DataFrame({"gene": gene, "term": term, "score": scores.data})


def judged(pairs, truth, ontology):
    """For each aspect, its terms, and the scores and truth of the genes that have one of them."""
    places = [
        ids.get_indexer(pairs[column].cat.categories)[pairs[column].cat.codes]
        for ids, column in ((truth.genes, "gene"), (ontology.ids, "term"))
    ]
    kept = places[0] >= 0
    true = truth.columns(ontology.ids).tocsr()
    scores = sparse.csr_array((pairs["score"][kept], [p[kept] for p in places]), true.shape)
    aspects = ontology.terms["aspect"].mask(ontology.is_root)
    for aspect, terms in aspects.groupby(aspects).indices.items():
        genes = np.flatnonzero(true[:, terms].sum(axis=1))
        if len(genes):
            yield aspect, terms, scores[genes][:, terms].tocoo(), true[genes][:, terms]


def f_curve(scores, true, right, weights):
    """F at the thresholds 0.01, 0.02, ... 0.99."""
    cells = scores.row * STEPS + (scores.data * STEPS + 1e-5).astype(int).clip(max=STEPS - 1)
    predicted, found = (
        np.bincount(cells, values, true.shape[0] * STEPS).reshape(-1, STEPS)[:, :0:-1].cumsum(1)
        for values in (weights[scores.col], weights[scores.col] * right)
    )
    precision = (found / predicted.clip(1e-12)).sum(axis=0) / (predicted > 0).sum(axis=0).clip(1)
    recall = (found / (true @ weights)[:, None].clip(1e-12)).mean(axis=0)
    return (2 * precision * recall / (precision + recall).clip(1e-12))[::-1]


def measure(pairs, truth, ontology, weights, thresholds=None):
    """Accuracy by aspect, and calibration by bin. The scores must respect the hierarchy."""
    rows, seen = {}, []
    for aspect, terms, scores, true in judged(pairs, truth, ontology):
        right = true.toarray()[scores.row, scores.col]
        f = f_curve(scores, true, right, np.ones(len(terms)))
        weighted = f_curve(scores, true, right, weights[terms])
        rows[aspect] = {"genes": true.shape[0], "fmax": f.max(), "weighted": weighted.max()}
        if thresholds is not None:
            rows[aspect]["f1_of_export"] = f[round(thresholds[aspect] * STEPS) - 1]
        seen.append(pd.DataFrame({"predicted": scores.data, "observed": right}))
    seen = pd.concat(seen)
    bins = seen.groupby(((seen["predicted"] * BINS).astype(int).clip(upper=BINS - 1) / BINS).values)
    return pd.DataFrame(rows).T, bins.mean().assign(pairs=bins.size())


def by_cafaeval(pairs, truth, obo, ontology, weights):
    from cafaeval.evaluation import cafa_eval

    with tempfile.TemporaryDirectory() as name:
        folder, plain = Path(name), {"sep": "\t", "header": False, "index": False}
        (folder / "predicted").mkdir()
        pairs[pairs["gene"].isin(truth.genes)].to_csv(folder / "predicted" / "all.tsv", **plain)
        truth.annotations[["gene", "term"]].to_csv(folder / "truth.tsv", **plain)
        pd.Series(weights, ontology.ids).reset_index().to_csv(folder / "ia.tsv", **plain)
        with xopen(obo) as file:
            (folder / "go.obo").write_text(file.read())
        files = (str(folder / name) for name in ("go.obo", "predicted", "truth.tsv", "ia.tsv"))
        return cafa_eval(*files, no_orphans=True)[0].groupby("ns")[["f", "f_w"]].max()


def scored(results, method):
    table = results.table(method)
    return pairs_of(table.matrix(), table.genes, table.terms)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontology")
    parser.add_argument("reference")
    parser.add_argument("studies", nargs="+", metavar="RESULTS TRUTH")
    parser.add_argument("--cafaeval", action="store_true")
    given = parser.parse_args()
    file = OntologyFile(path=given.ontology)
    ontology = read_ontology(file, FileLog("ontology", file)).ontology
    weights = information_accretion(read_labels(given.reference, ontology), ontology)
    for folder, path in zip(given.studies[::2], given.studies[1::2], strict=True):
        results, truth = genefunc.open_results(folder), read_labels(path, ontology)
        forecast = results.read("forecast", "forecast").set_index("aspect")
        pairs = scored(results, "stacked")
        table, calibration = measure(pairs, truth, ontology, weights, forecast["threshold"])
        table["forecast"] = forecast["fmax"]
        for baseline in sorted({"homology", "best_hit"} & {*results.methods}):
            other = measure(scored(results, baseline), truth, ontology, weights)[0]
            table[[baseline, f"{baseline}_weighted"]] = other[["fmax", "weighted"]]
        table.loc["mean"] = table.mean()
        print(folder, table.round(3).to_string(), calibration.round(3), "", sep="\n")
        if given.cafaeval:
            print(by_cafaeval(pairs, truth, given.ontology, ontology, weights).round(3))


if __name__ == "__main__":
    main()
