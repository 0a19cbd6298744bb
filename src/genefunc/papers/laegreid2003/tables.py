"""Our results beside those of the supplement."""

from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from genefunc.learners.rules.classifier import RuleClassifier
from genefunc.learners.rules.templates import NAMES, Templates, intervals
from genefunc.papers.laegreid2003.confirmation import confirmed, strongest
from genefunc.store.tables import read_matrix, read_table

CLUSTERS = 10


class Fibroblasts:
    """The stored supplement, and the classifier of all its known genes."""

    def __init__(self, folder: Path, validations: pd.DataFrame) -> None:
        self.genes, self.published_accuracy, times = (
            read_table(folder / f"{name}.parquet") for name in ("genes", "processes", "times")
        )
        self.probes, self.published_templates, self.profiles, self.labels, self.published = (
            read_matrix(folder / f"{name}.parquet")
            for name in ("probes", "templates", "profiles", "labels", "predicted")
        )
        self.later = read_matrix(folder / "later.parquet")
        self.times, self.processes = times["time"].tolist(), self.published_accuracy["process"]
        self.series, self.validations = [""] * len(times), validations
        self.known = self.labels.any(axis=1)
        target = pd.DataFrame(self.labels[self.known], columns=self.processes)
        self.model = RuleClassifier().fit(self.profiles[self.known], target)
        self.margins = self.model.decision_function(self.profiles)
        self.predicted = self.margins > 0
        self.templates = Templates().match(self.probes, self.series)

    def template_table(self) -> pd.DataFrame:
        """Our template for each probe and interval, with the paper's where it differs."""
        ours, theirs = (
            np.array(NAMES, object)[c] for c in (self.templates, self.published_templates)
        )
        cells = np.where(ours == theirs, ours, ours + " (published: " + theirs + ")")
        columns = [f"{self.times[a]} to {self.times[b]}" for a, b in intervals(self.series)]
        return pd.DataFrame(cells, range(1, len(cells) + 1), columns).reset_index(names="probe")

    @cached_property
    def rules(self) -> pd.DataFrame:
        return self.model.describe(self.times)

    @cached_property
    def protocols(self) -> pd.DataFrame:
        """The mean AUC over processes, and its range over the repeats."""
        keys = ["learner", "split", "profiles"]
        means = self.validations.groupby([*keys, "repeat"])["auc"].mean()
        return means.groupby(keys).agg(auc="mean", lowest="min", highest="max").reset_index()

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """By process. Unless a column says otherwise it is of rules, with folds by gene."""
        columns = ["learner", "split", "profiles", "process"]
        means = self.validations.groupby(columns).mean()
        rules = means.loc["rules", "gene", "real"]
        return self.published_accuracy.assign(
            genes=self.labels.sum(axis=0),
            **rules[["auc", "sensitivity", "specificity", "correct", "called"]],
            forest_auc=means.loc["forest", "gene", "real"]["auc"],
            shuffled_auc=means.loc["rules", "gene", "shuffled"]["auc"],
            auc_by_row=means.loc["rules", "row", "real"]["auc"],
        ).sort_values("published_auc", ascending=False, kind="stable")

    def counts(self) -> pd.DataFrame:
        """By process: its rules, and the genes that are classified to it."""
        table = pd.DataFrame({"process": self.processes, "genes": self.labels.sum(axis=0)})
        table["rules"] = [len(rules.support) for rules in self.model.rules_]
        table["threshold"] = self.model.thresholds_
        for prefix, calls in (("", self.predicted), ("published_", self.published)):
            table[f"{prefix}known"] = calls[self.known].sum(axis=0)
            table[f"{prefix}known_correct"] = (calls & self.labels).sum(axis=0)
            table[f"{prefix}unknown"] = calls[~self.known].sum(axis=0)
        return table

    def classifications(self, genes: np.ndarray) -> pd.DataFrame:
        """For the marked genes; ours with the furthest above its threshold first."""
        names = self.processes.to_numpy()
        return self.genes.drop(columns="cluster").assign(
            annotated=[", ".join(names[row]) for row in self.labels],
            ours=[", ".join(names[np.argsort(-row)[: (row > 0).sum()]]) for row in self.margins],
            published=[", ".join(names[row]) for row in self.published],
        )[genes]

    def new_calls(self, genes: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The marked genes' unannotated pairs that `later` can judge, and the calls among them.

        Ours are cut to as many as the paper's.
        """
        judged = np.outer(genes & self.later.any(axis=1), self.later.any(axis=0)) & ~self.labels
        theirs = self.published & judged
        return judged, {"ours": strongest(self.margins, judged, theirs.sum()), "published": theirs}

    def confirmations(self, genes: np.ndarray) -> pd.DataFrame:
        """The new classifications of the marked genes that GO has since made too."""
        _, calls = self.new_calls(genes)
        pairs = rows, columns = np.nonzero((calls["ours"] | calls["published"]) & self.later)
        table = self.genes.iloc[rows].drop(columns="cluster")
        marks = {source: made[pairs] for source, made in calls.items()}
        return table.assign(process=self.processes.to_numpy()[columns], **marks)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """For each two processes, the Jaccard index of their known genes."""
        first, second = np.array(list(combinations(range(len(self.processes)), 2))).T
        table = pd.DataFrame(
            {"first": self.processes.array[first], "second": self.processes.array[second]}
        )
        sources = {"annotated": self.labels, "ours": self.predicted, "published": self.published}
        for name, marks in sources.items():
            one, other = marks[self.known][:, first], marks[self.known][:, second]
            table[f"{name}_genes"] = (one & other).sum(axis=0)
            table[name] = table[f"{name}_genes"] / (one | other).sum(axis=0).clip(1)
        return table

    @cached_property
    def clusters(self) -> np.ndarray:
        """Ward's clustering of the profiles, each scaled to length 1."""
        shapes = self.profiles / np.linalg.norm(self.profiles, axis=1, keepdims=True)
        return fcluster(linkage(shapes, "ward"), CLUSTERS, "maxclust")

    def cluster_counts(self) -> pd.DataFrame:
        """The genes of each process in each cluster: ours by number, and Iyer's by letter."""
        members = pd.DataFrame(self.labels, columns=self.processes)
        both = [members.groupby(by).sum() for by in (self.clusters, self.genes["cluster"])]
        return pd.concat(both).rename(index=str).T.reset_index(names="process")

    def quantities(self) -> dict[str, float]:
        counts, accuracy = self.counts().sum(numeric_only=True), self.accuracy
        protocols = self.protocols.set_index(["learner", "split", "profiles"])["auc"]
        parts = {"rules": "cv", "gene": "", "real": "", "shuffled": "_shuffled"}
        parts |= {"row": "_by_row", "copy": "_by_copy"}
        unsmoothed = Templates(smooth=False).match(self.probes, self.series)
        margins, theirs = self.margins[~self.known], self.published[~self.known]
        as_many = strongest(margins, np.ones_like(theirs), theirs.sum())
        return {
            "template_agreement": (self.templates == self.published_templates).mean(),
            "template_agreement_unsmoothed": (unsmoothed == self.published_templates).mean(),
            "known_genes": self.known.sum(),
            "annotations": self.labels.sum(),
            "rules": counts["rules"],
            **{
                f"{parts.get(learner, learner)}_auc{parts[split]}{parts[kind]}": auc
                for (learner, split, kind), auc in protocols.items()
            },
            "cv_sensitivity": accuracy["sensitivity"].mean(),
            "cv_specificity": accuracy["specificity"].mean(),
            "cv_precision": accuracy["correct"].sum() / accuracy["called"].sum(),
            "reclassifications": counts["known"],
            "reclassifications_correct": counts["known_correct"],
            "known_genes_recovered": (self.predicted & self.labels).any(axis=1).sum(),
            "unknown_classifications": counts["unknown"],
            "unknown_genes_classified": self.predicted[~self.known].any(axis=1).sum(),
            "unknown_share_called": (margins > 0).mean(),
            "unknown_published_found": (margins > 0)[theirs].mean(),
            "unknown_published_found_among_as_many": as_many[theirs].mean(),
            "unknown_best_published": theirs[np.arange(len(theirs)), margins.argmax(axis=1)].mean(),
            "annotations_confirmed": self._annotations_confirmed(),
            **self._confirmed("known", self.known),
            **self._confirmed("unknown", ~self.known),
            "co_prediction_correlation": self.pairs["ours"].corr(self.pairs["published"]),
            "cluster_agreement": adjusted_rand_score(self.clusters, self.genes["cluster"]),
        }

    def _annotations_confirmed(self) -> float:
        """What even true classifications would reach."""
        judged = np.outer(self.later.any(axis=1), self.later.any(axis=0))
        return float(confirmed(self.labels & judged, self.later, judged)["share"])

    def _confirmed(self, name: str, genes: np.ndarray) -> dict[str, float]:
        judged, calls = self.new_calls(genes)
        return {f"{name}_calls_judged": calls["published"].sum()} | {
            f"{name}_{source}_confirmed_{measure}": value
            for source, made in calls.items()
            for measure, value in confirmed(made, self.later, judged).items()
        }
