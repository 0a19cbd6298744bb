"""The reproduction of the Bayesian framework for enzyme function."""

import pandas as pd

from genefunc.papers.brenda_bayes.validation import cross_validate
from genefunc.store.tables import read_table, write_table
from genefunc.store.task import Task


def validate(task: Task, source: str, level: int) -> None:
    folds = cross_validate(read_table(task.path("data") / "facts.parquet"), level)
    write_table(task.folder / "folds.parquet", folds.assign(source=source, level=level))


def draw(task: Task, published: list[dict[str, str]]) -> None:
    from genefunc.enzyme.assembly import model_of
    from genefunc.papers.brenda_bayes import figures
    from genefunc.papers.output import save_redrawn, write_comparison

    facts, mapping = (read_table(task.path("data") / f"{n}.parquet") for n in ("facts", "ec2go"))
    example = figures.worked_example(model_of(facts, mapping))
    remark = "Counts from ENZYME. The paper does not print its example, so ours is invented."
    save_redrawn(task.folder, "example", example.plot(), example.course(), remark)

    found = (read_table(path / "folds.parquet") for path in task.paths("validations"))
    folds = pd.concat(found, ignore_index=True)
    accuracy, calibration = figures.accuracy(folds), figures.calibration_bins(folds)
    remark = "Ten folds, scored at the level of EC sub-subclasses. The paper gives no figures."
    save_redrawn(task.folder, "accuracy", figures.accuracy_figure(accuracy), accuracy, remark)
    save_redrawn(
        task.folder, "calibration", figures.calibration_figure(calibration), calibration, remark
    )
    write_comparison(task.folder, published, figures.quantities(accuracy, example))
