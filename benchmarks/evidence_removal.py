"""Check a finished run's evidence by really taking away what it names.

    python benchmarks/evidence_removal.py RESULTS... [--genes 300]

Some genes' rows are taken out of each dataset in turn, and the model scores those genes again. A
gene's own annotations are taken away too. For the new pairs that are listed, it prints how often
the probability falls more without the leading source than without another that the gene has: a
random one, and the strongest. The study needs `stacked`, and no `references` or time course.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import genefunc
from genefunc.fitted.gains import StoredGains
from genefunc.fitted.stacked import read_stacked
from genefunc.fitted.views import view_names
from genefunc.learners.gains.history import direct_within
from genefunc.learners.stacked.model import Stacked
from genefunc.results import Results

HIDDEN_SHARE = 0.01
"""An annotated gene must leave the ridge to lose its rows. So many leave it at once."""


def without(model: Stacked, names: list[str], dataset: str, genes: np.ndarray) -> Stacked:
    """The genes are not among the model's voters, so its ridge stays as it is."""
    kept = sparse.diags_array(~np.isin(np.arange(len(model.roles.folds)), genes), dtype="f4")
    views = [
        replace(view, rows=kept @ view.rows) if name == dataset else view
        for view, name in zip(model.learners.views, names, strict=True)
    ]
    return replace(model, learners=replace(model.learners, views=views))


def log_odds_left(results: Results, pairs: pd.DataFrame, count: int) -> pd.DataFrame:
    """For the pairs of some genes, the log-odds without each source; NaN if the gene lacks it."""
    folders = results.paths("stacked_model")
    model, names = read_stacked(folders), view_names(folders["views"])
    gains, labels = (
        StoredGains(results.paths("gains_model")),
        model.learners.labels,
    )
    genes = np.random.default_rng(0).permutation(pairs["gene"].unique())
    genes = genes[np.bincount(model.roles.originals)[model.roles.originals[genes]] == 1][:count]
    voters = genes[model.roles.votes[genes]]
    batches = np.array_split(voters, 1 + int(len(voters) / HIDDEN_SHARE / model.roles.votes.sum()))
    columns = results.training.terms.get_indexer(results.annotations.ontology.ids)
    direct, found = direct_within(results.annotations, labels), []
    for batch in map(np.sort, filter(len, [genes[~model.roles.votes[genes]], *batches])):
        others = model.under(labels.where(~labels.annotations["gene"].isin(labels.genes[batch])))
        own, left = pairs[pairs["gene"].isin(batch)], {}
        terms, rows = columns[own["term"]], own["gene"].to_numpy()
        for name in dict.fromkeys(names):
            as_new = without(others, names, name, batch).table(batch)
            scores = gains.gains.table(gains.inputs, batch, as_new, direct[batch])
            is_test = results.training.is_test[batch]
            scores[:, ~is_test] = gains.of_training_genes(batch[~is_test], as_new[:, ~is_test], map)
            is_covered = model.learners.views[names.index(name)].covered[rows]
            left[name] = np.where(is_covered, scores[terms, np.searchsorted(batch, rows)], np.nan)
        is_annotated = results.annotations.annotated[rows]
        left["annotations"] = np.where(is_annotated, gains.without_known(rows, terms), np.nan)
        found.append(pd.DataFrame(left, own.index))
    return pd.concat(found)


def check(folder: Path, count: int) -> pd.DataFrame:
    answers = genefunc.open_answers(folder)
    new = answers.listed[~answers.listed["known"]]
    left = log_odds_left(answers.results, new[new["lead"] >= 0], count)
    left = left[left.count(axis=1) > 1]
    pairs = new.loc[left.index]
    first = left.to_numpy()[np.arange(len(left)), pairs["lead"]]
    beaten = left.gt(first, axis=0).sum(axis=1) / (left.count(axis=1) - 1)
    kinds = {
        "all listed": pairs["lead"] >= 0,
        "among their gene's best": pairs["informativeness"] > 0,
        "in their term's top ten": pairs["rank"] <= 10,
        "of probability 0.1 or more": pairs["probability"] >= 0.1,
    }
    unsupported = new["lead"][new["rank"] <= 10] < 0
    print(f"{folder}: no source speaks for {unsupported.mean():.1%} of the terms' top ten")
    return pd.DataFrame(
        [(own.sum(), beaten[own].mean(), np.mean(beaten[own] == 1)) for own in kinds.values()],
        list(kinds),
        ["pairs", "beats a random source", "beats the strongest"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="RESULTS")
    parser.add_argument("--genes", type=int, default=300, help="how many to score again")
    args = parser.parse_args()
    for folder in args.folders:
        print(check(folder, args.genes).round(3).to_string())


if __name__ == "__main__":
    main()
