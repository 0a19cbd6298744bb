"""Hierarchical correction by small Bayes nets (Guan et al. 2008).

The ontology is cut into subgraphs, each subgraph's net is validated out of bag, and the best net of
each term is solved.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.bayes.correction import Corrector, as_log_odds
from genefunc.bayes.subgraphs import Neighbourhoods, Subgraph, subgraphs_of
from genefunc.evaluation.ranking import auc
from genefunc.fitted.corrector import corrector_of
from genefunc.jobs.builder import PlanBuilder, shard_count
from genefunc.learners.threads import on_threads
from genefunc.methods import plan_method
from genefunc.store.columns import PackedColumn
from genefunc.store.digests import digest
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_table, write_table
from genefunc.store.task import Task

MOST_JOBS_PER_STEP = 30
VALIDATING_SECONDS_PER_SCORE = 6e-8
SOLVING_SECONDS_PER_SCORE = 6e-8
CACHE_MB = 800
NETS_PER_THREAD = 8


def plan_correction(builder: PlanBuilder, method: str) -> list[str]:
    terms = len(builder.inputs.terms)
    scores, table_mb = terms * len(builder.inputs.genes), builder.table_mb(terms)
    training = {"training": builder.training_folder}
    subgraphs = builder.add(
        "subgraphs",
        cut_subgraphs,
        "Cut the ontology into subgraphs",
        training,
        builder.settings.hierarchy.model_dump(include={"min_genes", "max_terms"}),
        seconds=2e-4 * terms,
        memory_mb=0.02 * terms,
    )
    inputs = {**training, "svm": plan_method(builder, "svm")}
    memory_mb = 150 + min(CACHE_MB, 1.5 * table_mb) + builder.table_mb(300)
    shards = shard_count(VALIDATING_SECONDS_PER_SCORE * scores, min(MOST_JOBS_PER_STEP, terms))
    validated = [
        builder.add(
            "validate_nets",
            validate_nets,
            f"Validate the Bayes nets of {method}, part {shard + 1} of {shards}",
            {**inputs, "subgraphs": subgraphs},
            {"method": method, "shard": shard, "shards": shards},
            label=method,
            seconds=VALIDATING_SECONDS_PER_SCORE * scores / shards,
            memory_mb=memory_mb,
        )
        for shard in range(shards)
    ]
    return [
        builder.add(
            "inference",
            infer,
            f"Solve the best nets of {method}, part {shard + 1} of {shards}",
            {**inputs, "validated": validated},
            {"shard": shard, "shards": shards},
            label=method,
            seconds=SOLVING_SECONDS_PER_SCORE * scores / shards,
            memory_mb=memory_mb,
            disk_mb=builder.stored_mb(terms) / shards,
        )
        for shard in range(shards)
    ]


def cut_subgraphs(task: Task, min_genes: int, max_terms: int) -> None:
    """Write each method's distinct subgraphs. A term too small to join others stands alone."""
    training = Training.read(task.path("training"))
    sizes = training.labels.sizes[training.terms]
    joining = sizes.index[sizes >= min_genes]
    around = Neighbourhoods(training.labels.ontology.among(joining), sizes, max_terms)
    alone = {Subgraph((term,), (0,)) for term in sizes.index[sizes < min_genes]}
    for method, cut in {"hier_mb": around.markov_blanket, "hier_bfs": around.descendants}.items():
        subgraphs = sorted(alone.union(map(cut, joining)))
        write_table(task.folder / f"{method}.parquet", pd.DataFrame(subgraphs))


class Nets:
    """The nets that a job's SVM scores and labels give."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.svm = ScoreTable(task.paths("svm"))

    @cached_property
    def corrector(self) -> Corrector:
        return corrector_of(self.svm, Training.read(self.task.path("training")))

    def key(self, subgraph: Subgraph) -> str:
        """An SVM's key covers its labels too."""
        return self.task.key([self.svm.columns[t].key for t in subgraph.terms], subgraph.above)

    def aucs(self, subgraph: Subgraph) -> list[float]:
        # The upper half of a positive float64, read as a float32, keeps its order at any size.
        halves = self.corrector.odds(subgraph).astype("<f8", copy=False).view("<f4")[:, 1::2]
        rows = zip(subgraph.terms, halves, strict=True)
        return [auc(odds, self.corrector.node(term).labels) for term, odds in rows]


def validate_nets(task: Task, method: str, shard: int, shards: int) -> None:
    """Write a share of the subgraphs, with the out-of-bag AUC of each of their terms."""
    table = read_table(task.path("subgraphs") / f"{method}.parquet")
    table = table.iloc[np.array_split(np.arange(len(table)), shards)[shard]]
    nets, subgraphs = Nets(task), subgraphs_of(table)
    keys = [nets.key(subgraph) for subgraph in subgraphs]
    earlier = (read_table(f / "nets.parquet", ["key", "aucs"]) for f in task.earlier_outputs())
    known = {key: aucs for rows in earlier for key, aucs in rows.itertuples(index=False)}
    missing = {key: net for key, net in zip(keys, subgraphs, strict=True) if key not in known}
    with on_threads(task.threads) as each:
        known |= zip(missing, each(nets.aucs, missing.values()), strict=True)
    aucs = [list(known[key]) for key in keys]
    write_table(task.folder / "nets.parquet", table.assign(key=keys, aucs=aucs))
    task.facts.update(computed=len(missing), reused=len(set(keys)) - len(missing))


def infer(task: Task, shard: int, shards: int) -> None:
    """Write a share of the terms' posteriors, and as `nets` the subgraph that each comes from."""
    best = best_nets(task.paths("validated"))
    best = best.iloc[np.array_split(np.arange(len(best)), shards)[shard]]
    write_table(task.folder / "nets.parquet", best)
    nets = Nets(task)
    chosen = dict(zip(best["term"], subgraphs_of(best), strict=True))
    places = zip(best["term"], best["key"], strict=True)
    keys = {term: digest(key, chosen[term].terms.index(term)) for term, key in places}
    # A net of one term only rescales its SVM, so the two share their stored order.
    alone = {term: nets.svm.columns[term] for term in chosen if len(chosen[term].terms) == 1}
    leaders = {term: svm for term, svm in alone.items() if isinstance(svm, PackedColumn)}
    keys |= {term: digest(keys[term], svm.checksum) for term, svm in leaders.items()}

    def solve(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        wanted: dict[Subgraph, list[str]] = {}
        for term in missing:
            wanted.setdefault(chosen[term], []).append(term)

        def columns(subgraph: Subgraph) -> list[tuple[str, np.ndarray]]:
            odds = nets.corrector.odds(subgraph)
            return [(t, as_log_odds(odds[subgraph.terms.index(t)])) for t in wanted[subgraph]]

        subgraphs, step = list(wanted), NETS_PER_THREAD * task.threads
        with on_threads(task.threads) as each:
            for start in range(0, len(subgraphs), step):
                for solved in each(columns, subgraphs[start : start + step]):
                    yield from solved

    task.write_scores(nets.svm.genes, keys, solve, log_odds=True, leaders=leaders)


def best_nets(validated: list[Path]) -> pd.DataFrame:
    """A row per term with its net of highest AUC; of equals the smallest. Nets stay together."""
    nets = pd.concat(
        [read_table(folder / "nets.parquet") for folder in validated], ignore_index=True
    )
    places = pd.DataFrame({"term": nets["terms"], "auc": nets["aucs"]}).explode(["term", "auc"])
    places = places.astype({"term": str, "auc": float}).assign(size=nets["terms"].map(len))
    places = places.rename_axis("net").reset_index()
    best = places.sort_values(["auc", "size", "net"], ascending=[False, True, True])
    best = best.drop_duplicates("term").sort_values(["net", "term"])
    return best.join(nets, on="net").drop(columns=["net", "size"])
