"""The last job: put the results where people look for them."""

import yaml

from genefunc.jobs.listing import JobList
from genefunc.report.top import top_predictions
from genefunc.results import Results
from genefunc.store.index import Index, read_index
from genefunc.store.objects import label_parts, write_parts
from genefunc.store.publication import RECORD, Ledger, files_to_publish
from genefunc.store.task import Task
from genefunc.store.versions import versions


def plan_publication(jobs: JobList) -> None:
    """Add the last job."""
    sizes = {job.output: job.disk_mb for job in jobs.jobs.values()}
    # Of the largest table, unpacked.
    table_mb = 4 * max(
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


def _provenance(results: Results) -> str:
    record: dict[str, object] = {"versions": versions()}
    if "sources" in results.parts:
        record["inputs"] = {
            source.role: {key: getattr(source, key) for key in ("location", "release", "sha256")}
            for source in results.sources
        }
    if "study" in results.parts:
        record["study"] = results.settings
    return yaml.safe_dump(record, sort_keys=False, allow_unicode=True)
