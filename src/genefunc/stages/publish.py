"""The last job: put the results where people look for them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from genefunc.results import Results
from genefunc.store.folders import atomically, read_manifest
from genefunc.store.index import Index, read_index
from genefunc.store.objects import label_parts, write_parts
from genefunc.store.task import Task
from genefunc.store.versions import versions

TOP = 500
PUBLISHED_PARTS = ["predictions", "report", "figures", "network"]
RECORD = "provenance.yaml"


def publish(task: Task, methods: list[str]) -> None:
    tables = {method: task.job.inputs["tables"][method] for method in methods}
    results = Results(task.out, tables, task.job.inputs["parts"])
    if methods:
        write_parts(
            task.folder, {**label_parts(results.annotations), "top": top_predictions(results)}
        )
    (task.folder / RECORD).write_text(_provenance(results), encoding="utf-8")

    files = {RECORD: task.folder / RECORD}
    for folder in (results.part(name) for name in PUBLISHED_PARTS if name in results.parts):
        files |= {name: folder / name for name in read_manifest(folder)["files"] if _shown(name)}
    for name, source in files.items():
        with atomically(task.out / name) as scratch:
            shutil.copyfile(source, scratch)
    if earlier := read_index(task.out):
        for name in set(earlier.files) - set(files):
            (task.out / name).unlink(missing_ok=True)
    Index(tables, results.parts, task.job.output, sorted(files)).save(task.out)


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


def _shown(name: str) -> bool:
    return Path(name).suffix != ".parquet"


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
