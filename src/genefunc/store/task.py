"""What a stage is given: its inputs, a folder to fill, and the work of earlier runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genefunc.progress import track
from genefunc.store.columns import PackedColumn
from genefunc.store.digests import DIGEST_LENGTH, digest
from genefunc.store.folders import MANIFEST, STORE, is_whole, read_manifest
from genefunc.store.plan import Job, resolved
from genefunc.store.rounding import BY_RANK, Rounding
from genefunc.store.scores import shard_columns, write_scores

Columns = Iterable[tuple[str, np.ndarray]]


@dataclass
class Task:
    """A job at work.

    Attributes
    ----------
    out
        The results folder.
    folder
        Where to write. It takes the job's name once the stage returns.
    facts
        Whatever the stage puts here goes into the folder's manifest.
    reuse
        Whether the work of earlier runs may be used, as it may unless the user forces the job.
    """

    job: Job
    out: Path
    folder: Path
    threads: int
    facts: dict[str, Any] = field(default_factory=dict)
    reuse: bool = True

    def path(self, name: str) -> Path:
        """The input of that name, which is one folder."""
        return self.out / self.job.inputs[name]

    def paths(self, name: str) -> Any:
        """The input of that name, which is a list or dict of folders, in the same nesting."""
        return resolved(self.out, self.job.inputs[name])

    def key(self, *parts: Any) -> str:
        """A key for a piece of work that depends on `parts` and on this stage's code."""
        return digest(self.job.code, *parts)

    def earlier_outputs(self, rule: str | None = None) -> list[Path]:
        """The whole folders that this rule, or another, has written under this job's label."""
        rule = rule or self.job.rule
        prefix = rule + self.job.name.removeprefix(self.job.rule)[:-DIGEST_LENGTH]
        found = (self.out / STORE / rule).glob(prefix + "?" * DIGEST_LENGTH)
        return [folder for folder in sorted(found) if self.reuse and is_whole(folder)]

    def earlier_columns(self, rule: str | None = None) -> dict[str, PackedColumn]:
        """By key. Of several shards that have one, the newest counts."""
        shards = sorted(self.earlier_outputs(rule), key=lambda f: (f / MANIFEST).stat().st_mtime)
        columns = (column for shard in shards for column in shard_columns(shard).values())
        return {column.key: column for column in columns if isinstance(column, PackedColumn)}

    @staticmethod
    def listed(fact: str, folders: Iterable[Path]) -> set[str]:
        """All that the folders' manifests list under that fact."""
        return {item for folder in folders for item in read_manifest(folder)[fact]}

    def write_block(
        self,
        genes: pd.Index,
        rows: np.ndarray,
        terms: pd.Index,
        log_odds: np.ndarray,
        rounding: Rounding,
    ) -> None:
        """Write a shard of all `terms` for some `rows` of the genes. No later run reuses it."""
        keys = {term: str(number) for number, term in enumerate(terms)}
        columns = zip(keys.values(), log_odds, strict=True)
        self.facts |= write_scores(self.folder, genes, keys, columns, True, rounding, rows)

    def write_scores(
        self,
        genes: pd.Index,
        keys: Mapping[str, str],
        compute: Callable[[list[str]], Columns],
        log_odds: bool = False,
        rounding: Rounding = BY_RANK,
        leaders: Mapping[str, PackedColumn] | None = None,
    ) -> None:
        """Write a shard of a score table, taking over each key that an earlier shard holds.

        `keys` maps terms to keys. `compute` gets one term for each key that is not stored yet, and
        yields those terms with their scores, in any order. It is not called if there are none.
        """
        earlier = self.earlier_columns()
        one_term = {key: term for term, key in keys.items()}
        missing = [term for key, term in one_term.items() if key not in earlier]

        def columns() -> Iterator[tuple[str, np.ndarray]]:
            if missing:
                for term, scores in track(compute(missing), "Scoring", "terms", len(missing)):
                    yield keys[term], scores

        unchanged = [earlier[key] for key in one_term if key in earlier]
        self.facts |= write_scores(
            self.folder, genes, keys, columns(), log_odds, rounding, None, unchanged, leaders
        )
        self.facts.update(computed=len(missing), reused=len(one_term) - len(missing))
