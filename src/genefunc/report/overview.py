"""What the report's first page says."""

from pathlib import Path
from typing import Any

import pandas as pd

from genefunc.evaluation.categories import ALL, INDEPENDENT, NOVEL_INDEPENDENT
from genefunc.evaluation.independence import left_out
from genefunc.model.inputs import study_origins
from genefunc.model.labels import Labels
from genefunc.output.figures import save_figure
from genefunc.report import figures
from genefunc.report.answers import Answers
from genefunc.report.genome import nearest_species
from genefunc.report.standing import Standing

MAX_DROPPED_ITEMS = 1000
TOP = 10
SET_NAMES = {
    "held_out": "held-out genes",
    "cross_validation": "annotated training genes",
    "novel": "later annotations",
}
HIDDEN_BY_ENSEMBLE = ["hier_mb", "hier_bfs", "naive_bayes"]


class Overview:
    def __init__(self, answers: Answers) -> None:
        self.answers, self.results = answers, answers.results
        names = ("sets", "summary", "comparisons", "cafa", "calibration", "improvements")
        self.evaluation = {name: self.results.read("evaluation", name) for name in names}
        self.main_set = next(iter(self.evaluation["sets"]["set"]), "")
        self.datasets = self._datasets()
        judged = set(self.evaluation["summary"]["set"])
        self.later_set = NOVEL_INDEPENDENT if NOVEL_INDEPENDENT in judged else "novel"
        self.headline_set = INDEPENDENT if INDEPENDENT in judged else self.main_set
        if self.results.is_new_genome:
            self.headline_set = self.later_set

    def tables(self) -> dict[str, pd.DataFrame]:
        tests = self.evaluation["comparisons"]
        mirrored = tests.assign(
            method=tests["baseline"],
            baseline=tests["method"],
            difference=-tests["difference"],
            low=-tests["high"],
            high=-tests["low"],
        )
        dropped = self.results.read("sources", "dropped")
        species = {"species": nearest_species(self.answers)} if self.results.is_new_genome else {}
        return {
            **species,
            **{name: self.evaluation[name] for name in ("summary", "cafa", "improvements")},
            "comparisons": pd.concat([tests, mirrored]),
            "datasets": self.datasets,
            "dropped": dropped.groupby(["role", "reason"], sort=False).head(MAX_DROPPED_ITEMS),
        }

    def headline(self) -> list[dict[str, Any]]:
        """The default method over all terms, on independent pairs wherever there are any."""
        rows = self._judged("summary")
        rows = rows[rows["set"].isin([self.headline_set, self.later_set])]
        overall = (rows["aspect"] == ALL) & (rows["size_class"] == ALL)
        return rows[overall & (rows["method"] == self.results.default_method)].to_dict("records")

    def set_name(self, name: str) -> str:
        """What a figure on a set is a figure of, to follow the name of its measure."""
        if name in (INDEPENDENT, NOVEL_INDEPENDENT):
            whole = self.main_set if name == INDEPENDENT else "novel"
            return f"on {SET_NAMES[whole]}, with independent evidence"
        standing = Standing.of(self._truth(name))
        return f"on {SET_NAMES[name]}" + f", as {standing.accuracy}" * bool(standing.tools)

    def headline_note(self, name: str) -> str:
        """What a headline figure leaves out, or why it could leave out nothing."""
        if name in (INDEPENDENT, NOVEL_INDEPENDENT):
            return self.evaluation["sets"].set_index("set").at[name, "description"]
        truth, figures = self._truth(name), f"The figures on {SET_NAMES[name]}"
        if not (standing := Standing.of(truth)).has_curated:
            return f"{figures} say only how well {standing.tools}'s predictions are reproduced."
        if not truth.annotations["evidence"].any():
            return (
                f"{figures} may be too high. The annotations have no evidence codes, so those "
                "that were made from the study's own data cannot be told apart and left out."
            )
        related = left_out(truth, study_origins(self.results.sources))
        return (
            f"{figures} may be too high, since no pair with independent evidence remains to judge "
            f"on. The true pairs rest on {related}."
        )

    def top_ten(self) -> pd.DataFrame:
        listed = self.answers.listed
        return listed[~listed["known"]].groupby("term").head(TOP)

    def write_figures(self, folder: Path) -> list[str]:
        """Write each figure that there are data for, and return their names."""
        folder.mkdir()
        summary, bins = (self._drawn(self._judged(name)) for name in ("summary", "calibration"))
        drawings: dict[str, tuple[Any, pd.DataFrame]] = {
            f"accuracy-{name}": (figures.accuracy_figure, summary[summary["set"] == name])
            for name in (self.headline_set, self.later_set)
        }
        drawings["calibration"] = figures.calibration_figure, bins[bins["method"] != "prior"]
        drawings["datasets"] = figures.datasets_figure, self.datasets
        for name, (draw, data) in drawings.items():
            if len(data):
                save_figure(draw(data), data, folder / name, ("svg", "pdf"))
        return [name for name, (_, data) in drawings.items() if len(data)]

    def _truth(self, name: str) -> Labels:
        later = self.results.later_annotations
        return later if later and name == "novel" else self.results.annotations

    def _judged(self, name: str) -> pd.DataFrame:
        """Without scores of the very genes that a model was fitted to, which say nothing."""
        table = self.evaluation[name]
        traits = self.results.traits.items()
        in_sample = [method for method, its in traits if its.on_training_genes == "in_sample"]
        return table[~(table["optimistic"].astype(bool) & table["method"].isin(in_sample))]

    def _drawn(self, table: pd.DataFrame) -> pd.DataFrame:
        hidden = HIDDEN_BY_ENSEMBLE if "ensemble" in self.results.methods else []
        return table[~table["method"].isin(hidden)]

    def _datasets(self) -> pd.DataFrame:
        table, leads = self.results.read("predictions", "datasets"), self.top_ten()["lead"]
        table["leads"] = leads.value_counts(normalize=True).reindex(table.index, fill_value=0)
        return table.sort_values("leads", ascending=False, kind="stable")
