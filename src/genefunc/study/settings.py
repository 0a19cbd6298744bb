"""The keys of a study that say what to compute, as opposed to what to read."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Method = Literal[
    "stacked",
    "ensemble",
    "propagation",
    "logistic",
    "hier_bfs",
    "hier_mb",
    "svm",
    "naive_bayes",
    "degree",
    "prior",
]
"""Every method. The first that a study runs is its default, so the most accurate comes first."""

PREREQUISITES: dict[Method, list[Method]] = {
    "ensemble": ["svm", "hier_mb", "hier_bfs", "naive_bayes"],
    "hier_mb": ["svm"],
    "hier_bfs": ["svm"],
}


class Section(BaseModel):
    """A part of a study file: unknown keys are errors, and docstrings feed the reference page."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class SvmSettings(Section):
    bootstraps: int = Field(25, ge=2, le=1000)
    """Rounds of bagging."""
    C: float | None = Field(None, gt=0, allow_inf_nan=False)
    """The cost of a margin error. By default SVMlight's: 1 / (mean length of a training row)²."""


class HierarchySettings(Section):
    min_genes: int = Field(5, ge=2)
    """Training positives that a term needs to join a Bayes net. Smaller terms keep their SVM."""
    max_terms: int = Field(30, ge=2, le=30)
    """The most terms in one subgraph."""


class NaiveBayesSettings(Section):
    min_genes: int = Field(21, ge=3)
    """Training positives that a term needs for per-dataset SVMs."""
    bins: int = Field(10, ge=2, le=100)
    """Bins into which each dataset's SVM output is cut."""


def _as_names(methods: object) -> object:
    listed = methods.replace(",", " ").split() if isinstance(methods, str) else methods
    if not isinstance(listed, list):
        return listed
    return [name.lower().replace("-", "_") if isinstance(name, str) else name for name in listed]


class Settings(Section):
    methods: Annotated[list[Method], BeforeValidator(_as_names)] = Field(
        ["stacked", "ensemble", "propagation", "logistic", "degree", "prior"], min_length=1
    )
    """The methods to run. Those that they need are run too."""
    seed: int = Field(0, ge=0, lt=2**32)
    """The source of every random choice."""
    svm: SvmSettings = SvmSettings()
    """The bagged SVMs, on all data and on each dataset."""
    hierarchy: HierarchySettings = HierarchySettings()
    """The Bayes nets of `hier_mb` and `hier_bfs`."""
    naive_bayes: NaiveBayesSettings = NaiveBayesSettings()
    """The combination of per-dataset SVMs."""
    terms_per_job: int | None = Field(None, ge=1)
    """Terms in one SVM job. By default, as many as make a job last minutes. Changes no score."""
    bootstraps_per_job: int | None = Field(None, ge=1)
    """Rounds of bagging in one SVM job. By default, all. Changes no score."""

    def methods_to_run(self) -> list[Method]:
        """The chosen methods and their prerequisites, the default method first."""
        wanted = {*self.methods, *(m for name in self.methods for m in PREREQUISITES.get(name, []))}
        return [method for method in get_args(Method) if method in wanted]
