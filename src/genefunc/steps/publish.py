"""The last job: put the results where people look for them."""

import json

import numpy as np
import pandas as pd
import yaml

from genefunc.jobs.listing import JobList
from genefunc.results import Results
from genefunc.store.index import Index, read_index
from genefunc.store.objects import label_parts, write_parts
from genefunc.store.publication import RECORD, Ledger, files_to_publish
from genefunc.store.task import Task
from genefunc.store.versions import versions

TOP = 500


def plan_publication(jobs: JobList) -> None:
    """Add the last job."""
    sizes = {job.output: job.disk_mb for job in jobs.jobs.values()}
    table_mb = max(
        (sum(map(sizes.__getitem__, shards)) for shards in jobs.tables.values()), default=0
    )
    jobs.add(
        "publish",
        publish,
        "Publish the results",
        {"tables": jobs.tables, "parts": jobs.parts},
        seconds=table_mb / 200,
        memory_mb=300 + min(table_mb / 2, 2000),
        disk_mb=min(table_mb / 20, 200),
    )


def publish(task: Task) -> None:
    results = Results(task.out, **task.job.inputs)
    if results.methods:
        write_parts(
            task.folder, {**label_parts(results.annotations), "top": top_predictions(results)}
        )
    (task.folder / RECORD).write_text(_provenance(results), encoding="utf-8")

    files = {RECORD: task.folder / RECORD, **files_to_publish(task.out, results.parts)}
    earlier = read_index(task.out)
    with Ledger(task.out).replacing(files, earlier.files if earlier else ()):
        Index(results.tables, results.parts, task.job.output, sorted(files)).save(task.out)


def top_predictions(results: Results) -> pd.DataFrame:
    """Each term's best genes among those not annotated to it, for a later run to look back on."""
    table, blocks = results.table(), []
    count = min(TOP, len(table.genes))
    for terms in table.blocks() if len(table.terms) else [table.terms]:
        scores = table.read(terms)
        scores[results.annotations.columns(terms).T.nonzero()] = -np.inf
        best = np.sort(np.argpartition(scores, -count)[:, -count:])
        order = np.argsort(-np.take_along_axis(scores, best, 1), kind="stable")
        best = np.take_along_axis(best, order, 1)
        block = {
            "term": terms.repeat(count),
            "gene": table.genes[best.ravel()],
            "rank": np.tile(np.arange(1, count + 1, dtype=np.int16), len(terms)),
            "score": np.take_along_axis(scores, best, 1).ravel().astype(np.float32),
        }
        blocks.append(pd.DataFrame(block)[np.isfinite(block["score"])])
    return pd.concat(blocks, ignore_index=True)


def _provenance(results: Results) -> str:
    record: dict[str, object] = {"versions": versions()}
    if "sources" in results.parts:
        record["inputs"] = {
            source.role: {key: getattr(source, key) for key in ("location", "release", "sha256")}
            for source in results.sources
        }
    if "study" in results.parts:
        record["study"] = json.loads(results.read("study", "study")["json"].item())
    return yaml.safe_dump(record, sort_keys=False, allow_unicode=True)
