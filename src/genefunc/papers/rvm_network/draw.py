"""The figures and tables of Wu et al. (2010), and their comparison with the paper."""

import numpy as np
import pandas as pd

from genefunc.papers.output import save_redrawn, save_table, write_comparison
from genefunc.papers.rvm_network import figures, tables
from genefunc.store.folders import read_manifest
from genefunc.store.tables import read_table
from genefunc.store.task import Task


def draw(task: Task, published: list[dict[str, str]]) -> None:
    measures, curves = (
        pd.concat([read_table(trial / f"{name}.parquet") for trial in task.paths("trials")])
        for name in ("measures", "curve")
    )
    folder, table = task.folder, tables.by_model(measures)
    distances = read_table(task.path("pairs") / "distances.parquet")
    remark = "The paper reports that these two databases agree with its Figure 3a."
    save_redrawn(folder, "figure3", figures.distance_figure(distances), distances, remark)
    remark = "Cross-validation by pair on KEGG: positives against the most distant pairs."
    for figure, number, models in ((4, 2, tables.TABLE_2), (5, 3, tables.TABLE_3)):
        shown = curves[curves["model"].isin(models)]
        save_redrawn(folder, f"figure{figure}", figures.curve_figure(shown), shown, remark)
        save_table(folder, f"table{number}", table.loc[models].reset_index())
    remark = "Not in the paper: its test pairs, ranked against random ones."
    save_redrawn(folder, "controls", figures.control_figure(table), table.reset_index(), remark)
    negatives = read_table(task.path("negatives") / "measures.parquet")
    save_table(folder, "negatives", tables.by_negatives(negatives))

    ours = tables.quantities(table) | read_manifest(task.path("pairs"))["sizes"]
    ours["pairs_joined_later"] = np.nan
    if releases := task.paths("releases"):
        joined = read_table(releases / "joined.parquet")
        remark = "MSigDB's copy of KEGG stands in for the older release."
        save_redrawn(folder, "figure3a", figures.release_figure(joined), joined, remark)
        ours["pairs_joined_later"] = joined["joined"].sum()
    write_comparison(
        folder, published, {row["quantity"]: ours[row["quantity"]] for row in published}
    )
