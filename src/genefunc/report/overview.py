"""What the report's written pages say: the overview, accuracy, and the inputs."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genefunc.evaluation import independence
from genefunc.evaluation.categories import ALL, INDEPENDENT, NOVEL_INDEPENDENT
from genefunc.model.inputs import study_origins
from genefunc.model.labels import Labels
from genefunc.report.accuracy import paired_tests
from genefunc.report.answers import Answers
from genefunc.report.charts import Chart, accuracy_chart, calibration_chart
from genefunc.report.checks import FEWEST_PAIRS, checks, trust_in_words
from genefunc.report.genome import nearest_species
from genefunc.report.left_out import left_out
from genefunc.report.probabilities import event_in_words
from genefunc.report.standing import Standing
from genefunc.report.wording import SET_NAMES

MAX_DROPPED_ITEMS = 1000
TOP = 10
HIDDEN_BY_ENSEMBLE = ["hier_mb", "hier_bfs", "naive_bayes"]


class Overview:
    def __init__(self, answers: Answers) -> None:
        self.answers, self.results = answers, answers.results
        names = ("sets", "summary", "cafa", "improvements")
        self.evaluation = {name: self.results.read("evaluation", name) for name in names}
        self.main_set = next(iter(self.evaluation["sets"]["set"]), "")
        judged = set(self.evaluation["summary"]["set"])
        self.later_set = NOVEL_INDEPENDENT if NOVEL_INDEPENDENT in judged else "novel"
        self.headline_set = INDEPENDENT if INDEPENDENT in judged else self.main_set
        if self.results.is_new_genome:
            self.headline_set = self.later_set
        self.has_probabilities = bool(
            self.results.is_new_genome or answers.listed["probability"].notna().any()
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        species = {"species": nearest_species(self.answers)} if self.results.is_new_genome else {}
        return {
            **species,
            **{name: self.evaluation[name] for name in ("summary", "cafa", "improvements")},
            "comparisons": paired_tests(self.results),
            "datasets": self.datasets,
            "losses": self.losses,
            "dropped": self.dropped.groupby(["role", "reason"], sort=False).head(MAX_DROPPED_ITEMS),
        }

    def coverage(self) -> pd.DataFrame:
        """By `aspect`, the genes that are `annotated`, those with a term `predicted` at the
        `threshold`, and those of the latter for which it would be the `first` in the aspect."""
        answers, labels = self.answers, self.results.annotations
        rows = answers.listed[answers.listed["informativeness"] > 0]
        rows = rows[answers.is_assigned(rows)] if self.has_probabilities else rows
        counts = []
        for aspect, threshold in answers.thresholds.items():
            is_own = (answers.terms["aspect"] == aspect).to_numpy() & ~labels.ontology.is_root
            is_annotated = labels.direct @ is_own.astype(np.int32) > 0
            genes = rows["gene"][is_own[rows["term"]]].unique()
            counts.append(
                (aspect, threshold, is_annotated.sum(), len(genes), (~is_annotated[genes]).sum())
            )
        return pd.DataFrame(
            counts, columns=["aspect", "threshold", "annotated", "predicted", "first"]
        )

    def trust(self) -> list[str]:
        """In plain words, how well genes were ranked, and how the probabilities were checked."""
        return [*map(self._ranking_in_words, self.headline()[:1]), *trust_in_words(self.answers)]

    def headline(self) -> list[dict[str, Any]]:
        """The default method over all terms, on independent pairs wherever there are any."""
        rows = self._judged()
        rows = rows[rows["set"].isin([self.headline_set, self.later_set])]
        overall = (rows["aspect"] == ALL) & (rows["size_class"] == ALL)
        return rows[overall & (rows["method"] == self.results.default_method)].to_dict("records")

    @cached_property
    def set_names(self) -> dict[str, str]:
        """Each set of the evaluation, in the words that the pages use."""
        names = SET_NAMES | {
            part: f"{SET_NAMES.get(whole)}, with independent evidence"
            for part, whole in [(INDEPENDENT, self.main_set), (NOVEL_INDEPENDENT, "novel")]
        }
        return {
            name: names.get(name, name.replace("_", " ")) for name in self.evaluation["sets"]["set"]
        }

    def on_set(self, name: str) -> str:
        """What a figure on a set is a figure of, to follow the name of its measure."""
        standing = Standing.of(self._truth(name))
        rests_on_tools = bool(standing.tools) and name not in (INDEPENDENT, NOVEL_INDEPENDENT)
        return f"on {self.set_names[name]}" + f", as {standing.accuracy}" * rests_on_tools

    @cached_property
    def headline_notes(self) -> dict[str, str]:
        """By set, what a headline figure leaves out, or why it could leave out nothing."""
        return {row["set"]: self._headline_note(row["set"]) for row in self.headline()}

    def _headline_note(self, name: str) -> str:
        if name in (INDEPENDENT, NOVEL_INDEPENDENT):
            return self.evaluation["sets"].set_index("set").at[name, "description"]
        truth, figures = self._truth(name), f"The figures on {self.set_names[name]}"
        if not (standing := Standing.of(truth)).has_curated:
            return f"{figures} say only how well {standing.tools}'s predictions are reproduced."
        if not truth.annotations["evidence"].any():
            return (
                f"{figures} may be too high. The annotations have no evidence codes, so those "
                "that were made from the study's own data cannot be told apart and left out."
            )
        related = independence.left_out(truth, study_origins(self.results.sources))
        return (
            f"{figures} may be too high, since no pair with independent evidence remains to judge "
            f"on. The true pairs rest on {related}."
        )

    def charts(self) -> dict[str, Chart]:
        """Each chart that there are data for, by the name of its files."""
        hidden = HIDDEN_BY_ENSEMBLE if "ensemble" in self.results.methods else []
        summary, charts = self._judged(), {}
        files = {self.headline_set: "accuracy", self.later_set: "accuracy-later"}
        for name, file in files.items():
            if len(rows := summary[(summary["set"] == name) & ~summary["method"].isin(hidden)]):
                title = f"By aspect and term size, {self.on_set(name)}"
                charts[file] = accuracy_chart(title, rows.assign(set=self.set_names[name]))
        if len(bins := checks(self.answers).query(f"pairs >= {FEWEST_PAIRS}")):
            charts["calibration"] = calibration_chart(bins, event_in_words(self.results))
        return charts

    @cached_property
    def dropped(self) -> pd.DataFrame:
        return left_out(self.results)

    @cached_property
    def losses(self) -> pd.DataFrame:
        """For each input and reason, how many `items` and `rows` were left out."""
        groups = self.dropped.groupby(["role", "reason"], sort=False)["rows"]
        return groups.agg(items="size", rows="sum").reset_index()

    @cached_property
    def datasets(self) -> pd.DataFrame:
        table, listed = self.answers.explanations.datasets, self.answers.listed
        leads = listed["lead"][~listed["known"] & (listed["rank"] <= TOP)]
        table["leads"] = leads.value_counts(normalize=True).reindex(table.index, fill_value=0)
        return table.sort_values("leads", ascending=False, kind="stable")

    def _ranking_in_words(self, row: dict[str, Any]) -> str:
        is_fair = row["set"] == INDEPENDENT and not row["optimistic"]
        return (
            f"Tested {self.on_set(row['set'])}, a gene with a term outranked one without it "
            f"{row['auc']:.0%} of the time, and {row['precision_at_20_recall']:.0%} of the genes "
            f"at the top of a term's list had it{'' if is_fair else '; both may be too high'}."
        )

    def _truth(self, name: str) -> Labels:
        later = self.results.later_annotations
        return later if later and name == "novel" else self.results.annotations

    def _judged(self) -> pd.DataFrame:
        """Without scores of the very genes that a model was fitted to, which say nothing."""
        table, traits = self.evaluation["summary"], self.results.traits.items()
        in_sample = [method for method, its in traits if its.on_training_genes == "in_sample"]
        return table[~(table["optimistic"].astype(bool) & table["method"].isin(in_sample))]
