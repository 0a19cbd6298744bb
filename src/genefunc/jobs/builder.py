"""A study's plan in the making, and the tools that each planner uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from genefunc.jobs.listing import JobList
from genefunc.model.datasets import Dataset, Kind
from genefunc.model.inputs import Inputs
from genefunc.model.origins import Origin
from genefunc.model.traits import Traits
from genefunc.store.objects import Training, dataset_parts

if TYPE_CHECKING:
    from genefunc.study.schema import Study

Item = TypeVar("Item")

SECONDS_PER_JOB = 60
MOST_SHARDS = 50


@dataclass(frozen=True)
class DatasetSummary:
    """All that a planner knows of a dataset, whether a reader or a job makes it.

    Attributes
    ----------
    folder
        Where `read_dataset` will find it.
    genes, columns, values
        Its size, which may be an estimate. `values` counts those that are stored.
    """

    kind: Kind
    origins: frozenset[Origin]
    folder: str
    genes: int
    columns: int
    values: int
    is_time_course: bool = False

    @property
    def is_network(self) -> bool:
        return self.kind == "network"

    @property
    def dense_columns(self) -> int:
        return self.columns if self.kind == "matrix" else 0


@dataclass
class PlanBuilder(JobList):
    """The jobs of one study. `traits` describes each of its `tables`."""

    inputs: Inputs
    settings: "Study"
    traits: dict[str, Traits] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Most jobs read the genes and the labels.
        self.start_up_mb += 3e-4 * (len(self.inputs.genes) + len(self.inputs.labels.annotations))

    @cached_property
    def training(self) -> Training:
        is_test = self.inputs.genes["is_test"].to_numpy()
        return Training(
            self.inputs.training_labels, is_test, self.inputs.terms, self.settings.negatives
        )

    @cached_property
    def training_folder(self) -> str:
        return self.snapshot("training", self.training.parts())

    @cached_property
    def genes_folder(self) -> str:
        """The gene IDs alone, for jobs that must not rerun when labels or symbols change."""
        return self.snapshot("gene_ids", {"genes": self.inputs.genes[[]].reset_index(names="gene")})

    @cached_property
    def datasets(self) -> dict[str, DatasetSummary]:
        """By name. A planner whose job makes a dataset adds it here, before the methods plan."""
        read = sorted(self.inputs.datasets.items())
        return {name: self.store_dataset(dataset) for name, dataset in read}

    @property
    def dataset_folders(self) -> dict[str, str]:
        return {name: dataset.folder for name, dataset in self.datasets.items()}

    @property
    def all_values(self) -> int:
        return sum(dataset.values for dataset in self.datasets.values())

    def store_dataset(self, dataset: Dataset) -> DatasetSummary:
        return DatasetSummary(
            dataset.kind,
            frozenset(dataset.origins),
            self.snapshot("dataset", dataset_parts(dataset)),
            len(dataset.genes),
            len(dataset.features),
            dataset.stored_values,
            is_time_course=bool(dataset.series),
        )

    def add_shards(
        self,
        rule: str,
        stage: Callable[..., None],
        description: str,
        inputs: dict[str, Any],
        seconds: pd.Series,
        memory_mb: float,
        **settings: Any,
    ) -> list[str]:
        """Share out terms among jobs, whose stage gets `terms`. `seconds` has each term's cost."""
        terms = seconds.sort_values(ascending=False, kind="stable").index.tolist()
        hands = deal(terms, shard_count(seconds.sum(), MOST_SHARDS)) or [[]]
        return [
            self.add(
                rule,
                stage,
                f"{description}, part {number} of {len(hands)}",
                {"training": self.training_folder, **inputs},
                {"terms": hand, **settings},
                seconds=seconds[hand].sum(),
                memory_mb=memory_mb,
                disk_mb=self.stored_mb(len(hand)),
            )
            for number, hand in enumerate(hands, 1)
        ]

    def store_traits(self) -> None:
        """To be called once all score tables are planned."""
        names = [column.name for column in fields(Traits)]
        rows = [[m, *(getattr(self.traits[m], name) for name in names)] for m in self.tables]
        table = pd.DataFrame(rows, columns=["method", *names])
        self.parts["methods"] = self.snapshot("methods", {"methods": table})

    def chosen_parts(self, *names: str) -> dict[str, Any]:
        """Those of the named parts that this study has, and the methods' traits."""
        return {name: self.parts[name] for name in ("methods", *names) if name in self.parts}

    def table_mb(self, terms: int) -> float:
        """The size of that many terms' scores in memory."""
        return 4e-6 * terms * len(self.inputs.genes)

    def stored_mb(self, terms: int) -> float:
        """Their size on disk, where a score takes about six bits."""
        return self.table_mb(terms) * 6 / 32


def shard_count(seconds: float, most: int) -> int:
    """How many jobs should share that much work."""
    return int(np.clip(np.ceil(seconds / SECONDS_PER_JOB), 1, max(most, 1)))


def deal(items: Sequence[Item], shards: int) -> list[list[Item]]:
    """Deal items out like cards: if they are sorted by cost, the hands cost about the same."""
    return [list(items[start::shards]) for start in range(min(shards, len(items)))]
