"""What a run would do and cost, said beforehand."""

from pathlib import Path

import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.jobs.builder import PlanBuilder
from genefunc.launch.folder import damaged_folders
from genefunc.launch.progress import duration
from genefunc.model.changes import changed_terms
from genefunc.model.inputs import Inputs
from genefunc.pipeline import make_plan
from genefunc.results import Results, open_results
from genefunc.steps.publish import plan_publication
from genefunc.store import cache
from genefunc.store.index import INDEX
from genefunc.study.schema import Study
from genefunc.study.settings import Settings

_SEQUENCE_PARTS = {
    "reference": "the references or the ontology",
    "hits": "the sequences or their search",
    "taxon": "the proteins, the taxon or its constraints",
}


def describe_forecast(inputs: Inputs, study: Study, out: Path) -> str:
    builder = make_plan(inputs, study, out)
    plan_publication(builder)
    plan = builder.plan()
    pending = plan.pending(out, cache.cached_jobs(plan, out))
    if damaged := damaged_folders(out, remember=False):
        return f"A run would make again what is damaged: {', '.join(map(str, damaged))}."
    if not pending:
        return f"{out} is up to date: 0 terms changed, and nothing would run."
    lines = []
    if (out / INDEX).exists():
        try:
            lines = [f"Since the run in {out}:", *_changes(builder, open_results(out)), ""]
        except (GenefuncError, KeyError):
            lines = [f"The run in {out} cannot be compared with this one.", ""]
    seconds = sum(job.seconds for job in pending)
    cost = (
        f"{len(pending):,} jobs would run: {'at most' if lines else 'about'} {duration(seconds)} "
        f"on one core, {max(job.memory_mb for job in pending) / 1000:.1f} GB of memory for the "
        f"largest, and {sum(job.disk_mb for job in pending) / 1000:.1f} GB of disk."
    )
    return "\n".join([*lines, cost])


def _changes(builder: PlanBuilder, last: Results) -> list[str]:
    carried = [
        f"  {what} changed"
        for part, what in _SEQUENCE_PARTS.items()
        if last.parts.get(part) != builder.parts.get(part)
    ]
    if not builder.settings.annotations:
        if last.parts["raw_datasets"] != builder.dataset_folders:
            carried.append("  the datasets changed")
        return carried or ["  the settings, the suggested terms or genefunc's code changed"]
    now, before = builder.training, last.training
    causes = changed_terms(before.labels, before.terms, now.labels, now.terms)
    lines = [f"{len(causes):,} of {len(now.terms):,} terms changed"]
    lines += [
        f"  {len(terms):,} {cause}, such as {terms[0]}"
        for cause, terms in causes.groupby(causes).groups.items()
    ]
    if gone := len(before.terms.difference(now.terms)):
        lines.append(f"{gone:,} terms are no longer modelled")
    lines += _dataset_changes(last.parts["raw_datasets"], builder.dataset_folders)
    if not before.genes.equals(now.genes):
        lines.append(_set_change("genes", before.genes, now.genes))
    held_out = before.genes[before.is_test], now.genes[now.is_test]
    if not held_out[0].equals(held_out[1]):
        lines.append(_set_change("test genes", *held_out))
    settings = last.settings
    current = builder.settings.model_dump(mode="json")
    if keys := [key for key in Settings.model_fields if settings.get(key) != current[key]]:
        lines.append(f"settings changed: {', '.join(keys)}")
    if len(lines) == 1 and causes.empty and last.tables != builder.tables:
        lines.append("the ontology's wording, an annotation's details or genefunc's code changed")
    return [f"  {line}" for line in lines] + carried


def _dataset_changes(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return [
        f"the dataset {name} "
        + ("is new" if name not in before else "changed" if name in now else "is gone")
        + ": all that uses the datasets together is fitted again"
        for name in sorted({*before, *now})
        if before.get(name) != now.get(name)
    ]


def _set_change(what: str, before: pd.Index, now: pd.Index) -> str:
    gained, lost = len(now.difference(before)), len(before.difference(now))
    return f"{gained:,} {what} came and {lost:,} went: every term is fitted again"
