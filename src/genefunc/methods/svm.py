"""Bagged SVMs, on all datasets side by side or on one alone.

Units of (dataset, term, bootstrap) are packed into shards.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genefunc.jobs.builder import PlanBuilder, deal, shard_count
from genefunc.learners.bagged import PlainBagger
from genefunc.learners.choice import check_choice, make_bagger
from genefunc.learners.svm.bagging import Bagger
from genefunc.learners.svm.median import median_of_rounds
from genefunc.methods import Method
from genefunc.model.preprocess import concatenate
from genefunc.steps.diffusion import DIFFUSED_VALUES_PER_GENE, plan_diffusion
from genefunc.steps.preprocess import plan_datasets
from genefunc.store.digests import digest
from genefunc.store.objects import Training, read_dataset
from genefunc.store.rounding import BY_RANK, COARSE_BY_RANK, EXACT
from genefunc.store.scores import SCORES_PER_BLOCK, ScoreTable, write_scores
from genefunc.store.task import Task

MOST_COMBINED_JOBS = 200
MOST_PER_DATASET_JOBS = 200
SECONDS_PER_GENE = 2.3e-7
SECONDS_PER_VALUE = 6.5e-9
FEWEST_POSITIVES = 3
UNCONVERGED = (
    "the solver stopped short of convergence for {} terms, such as {}. Their scores are "
    "approximate; a lower svm.C helps."
)
INSEPARABLE = (
    "no plane separates the genes of {} terms, such as {}. They got the plane with the least "
    "squared shortfall from the margin; `svm: {{classifier: linear}}` suits such data better."
)


def plan(builder: PlanBuilder) -> list[str]:
    values = builder.all_values
    shape = len(builder.inputs.genes), values
    groups = _equal_terms(builder, builder.inputs.terms.tolist())
    return _plan_shards(builder, "", plan_datasets(builder), shape, groups, MOST_COMBINED_JOBS)


def plan_dataset_svms(builder: PlanBuilder, terms: Sequence[str]) -> dict[str, list[str]]:
    """Each dataset's own SVMs, which no other dataset affects."""
    shards, groups = {}, _equal_terms(builder, terms)
    for name, features in plan_datasets(builder).items():
        dataset = builder.datasets[name]
        values = dataset.values
        if dataset.is_network:
            values = DIFFUSED_VALUES_PER_GENE * dataset.genes
            features = plan_diffusion(builder, name, dataset)
        most = MOST_PER_DATASET_JOBS // len(builder.datasets)
        shards[name] = _plan_shards(builder, name, features, (dataset.genes, values), groups, most)
    return shards


def _plan_shards(
    builder: PlanBuilder,
    dataset: str,
    features: str | dict[str, str],
    shape: tuple[int, int],
    groups: Sequence[Sequence[str]],
    most_jobs: int,
) -> list[str]:
    settings, (genes, values) = builder.settings, shape
    rounds = settings.svm.bootstraps
    choice = settings.svm.model_dump(mode="json", include={"classifier", "options", "C"})
    svm = {"rounds": rounds, "seed": settings.seed, **choice}
    seconds_per_term = (SECONDS_PER_GENE * genes + SECONDS_PER_VALUE * values) * -(-rounds // 32)
    memory_mb = 150 + 1e-4 * values + 4e-3 * genes
    if choice["classifier"] != "linear" or choice["options"]:
        is_ours = check_choice(**choice) is None
        seconds_per_term = rounds * (genes * 6e-6 if is_ours else values * 1e-6)
        memory_mb += 300
    count = shard_count(seconds_per_term * len(groups), most_jobs)
    if settings.terms_per_job:
        count = -(-len(groups) // settings.terms_per_job)
    step = min(settings.bootstraps_per_job or rounds, rounds)
    inputs = {"features": features, "training": builder.training_folder}

    shards = []
    for number, hand in enumerate(deal(groups, count), 1):
        given = {"terms": [term for group in hand for term in group], "svm": svm}
        description = f"SVMs on {dataset or 'all data'}, part {number} of {count}"
        seconds, disk_mb = seconds_per_term * len(hand), 8e-7 * genes * len(hand)
        pieces = [
            builder.add(
                "svm_rounds",
                fit_rounds,
                f"{description}, from round {start + 1}",
                inputs,
                {**given, "start": start, "stop": min(start + step, rounds)},
                label=dataset,
                seconds=seconds,
                memory_mb=memory_mb,
                disk_mb=4 * disk_mb * step,
            )
            for start in (range(0, rounds, step) if step < rounds else [])
        ]
        shards.append(
            builder.add(
                "dataset_svm" if dataset else "svm",
                bag,
                description,
                {**inputs, "rounds": pieces},
                given,
                label=dataset,
                seconds=seconds / 5 if pieces else seconds,
                memory_mb=memory_mb,
                disk_mb=disk_mb,
            )
        )
    return shards


def _equal_terms(builder: PlanBuilder, terms: Sequence[str]) -> list[list[str]]:
    """Terms with the same positives, which share one fit. The largest come first."""
    groups: dict[bytes, list[str]] = {}
    for term in terms:
        groups.setdefault(builder.training.positives(term).tobytes(), []).append(term)
    return [groups[positives] for positives in sorted(groups, key=len, reverse=True)]


class Problems:
    """A job's terms on its features.

    The input `features` is one dataset, whose SVMs know only the genes that it covers, or several
    by name, whose SVMs score all genes.
    """

    def __init__(self, task: Task, terms: list[str], svm: dict[str, Any]) -> None:
        self.task, self.svm = task, svm
        self.training = Training.read(task.path("training"))
        features = task.job.inputs["features"]
        self.alone = read_dataset(task.path("features")) if isinstance(features, str) else None
        self.genes = self.alone.genes if self.alone else self.training.genes
        self.rows = self.training.genes.get_indexer(self.genes)
        self.is_training = ~self.training.is_test[self.rows]
        shared = task.key(features, self.genes, self.is_training, svm)
        self.keys = {
            term: digest(shared, np.packbits(labels == 1), np.packbits(labels == 0))
            for term in terms
            if self._can_learn(labels := self.labels(term))
        }
        self.unconverged: list[str] = []

    def labels(self, term: str) -> np.ndarray:
        return self.training.states(term)[self.rows]

    def _can_learn(self, labels: np.ndarray) -> bool:
        return not self.alone or ((labels == 1).sum() >= FEWEST_POSITIVES and (labels == 0).any())

    @cached_property
    def bagger(self) -> Bagger | PlainBagger:
        if self.alone:
            features = self.alone.values
        else:
            folders = self.task.paths("features")
            datasets = {name: read_dataset(folder) for name, folder in folders.items()}
            features = concatenate(datasets, self.genes)
        return make_bagger(
            features, self.genes.tolist(), self.is_training, threads=self.task.threads, **self.svm
        )

    def blocks(self, terms: list[str], rounds: int = 1) -> Iterator[tuple[list[str], np.ndarray]]:
        step = max(4 * self.task.threads, SCORES_PER_BLOCK // (len(self.genes) * rounds))
        for start in range(0, len(terms), step):
            block = terms[start : start + step]
            yield block, np.stack([self.labels(term) for term in block])

    def note(self, terms: list[str], converged: np.ndarray) -> None:
        self.unconverged += [self.keys[term] for term in pd.Index(terms)[~converged]]


def bag(task: Task, terms: list[str], svm: dict[str, Any]) -> None:
    """Fit all rounds, or take the median of those that the input `rounds` holds."""
    problems = Problems(task, terms, svm)

    def fit(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        for block, labels in problems.blocks(missing):
            scores, converged, _ = problems.bagger.scores(labels)
            problems.note(block, converged)
            # NaN where every training gene has the term: no gene is preferred.
            yield from zip(block, np.nan_to_num(scores, copy=False), strict=True)

    def join(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        outputs = ScoreTable(task.paths("rounds"))
        for term in missing:
            names = [f"{problems.keys[term]}-{number}" for number in range(svm["rounds"])]
            yield term, np.nan_to_num(median_of_rounds(outputs.ranking(names)[None])[0])

    # Naive Bayes cuts a dataset's own scores into a few bins anyway.
    rounding = COARSE_BY_RANK if problems.alone else BY_RANK
    compute = join if task.paths("rounds") else fit
    task.write_scores(problems.genes, problems.keys, compute, rounding=rounding)
    failed = {*problems.unconverged, *task.listed("unconverged", task.paths("rounds"))}
    failed |= task.listed("unconverged", task.earlier_outputs())
    task.facts["unconverged"] = sorted(failed.intersection(problems.keys.values()))
    if terms := [term for term, key in problems.keys.items() if key in failed]:
        warning = INSEPARABLE if svm["classifier"] == "hard_margin" else UNCONVERGED
        task.facts["warning"] = f"{task.job.description}: {warning.format(len(terms), terms[0])}"


def fit_rounds(task: Task, terms: list[str], svm: dict[str, Any], start: int, stop: int) -> None:
    """Store single rounds' outputs, for the terms whose bagged scores are not stored already."""
    problems, rounds = Problems(task, terms, svm), range(start, stop)
    stored = task.earlier_columns("dataset_svm" if problems.alone else "svm")
    missing = {key: term for term, key in problems.keys.items() if key not in stored}

    def columns() -> Iterator[tuple[str, np.ndarray]]:
        for block, labels in problems.blocks(list(missing.values()), len(rounds)):
            outputs, converged, _ = problems.bagger.round_outputs(labels, rounds)
            problems.note(block, converged)
            for term, each in zip(block, outputs, strict=True):
                yield from zip((f"{problems.keys[term]}-{n}" for n in rounds), each, strict=True)

    names = {f"{key}-{n}": f"{key}-{n}" for key in missing for n in rounds}
    task.facts.update(write_scores(task.folder, problems.genes, names, columns(), rounding=EXACT))
    task.facts["unconverged"] = problems.unconverged


METHOD = Method(
    description="a bagged linear SVM on all datasets side by side "
    "(Barutcuoglu et al., 2006; Guan et al., 2008)",
    scale="score",
    on_training_genes="out_of_bag",
    rank=80,
    plan=plan,
)
