"""The keys of a study that say what to compute, as opposed to what to read."""

import pkgutil
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from genefunc.paths import PACKAGE

_MODULES = pkgutil.iter_modules([str(PACKAGE / "methods")])
METHOD_NAMES = tuple(module.name for module in _MODULES if not module.name.startswith("_"))
"""Each method is the module of its name."""
if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[METHOD_NAMES]


class Section(BaseModel):
    """A part of a study file: unknown keys are errors, and docstrings feed the reference page."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class SvmSettings(Section):
    bootstraps: int = Field(25, ge=2, le=1000)
    """Rounds of bagging."""
    C: float | None = Field(None, gt=0, allow_inf_nan=False)
    """The cost of a margin error. By default SVMlight's: 1 / (mean length of a training row)²."""
    classifier: str = "linear"
    """What is bagged: `linear`, `hard_margin` or `rbf` SVMs, `logistic` regression, or any
    scikit-learn classifier by its full name, such as `sklearn.ensemble.RandomForestClassifier`."""
    options: dict[str, Any] = Field({})
    """Arguments for `rbf`, `logistic` or a named classifier, such as `{gamma: 0.1}`."""


class PreprocessingSettings(Section):
    min_nonzeros: int = Field(3, ge=1)
    """The genes that a column of sets or of a network needs to be kept."""
    impute_neighbours: int | None = Field(None, ge=1)
    """Fill a missing measurement from this many nearest genes. By default, its column's mean."""
    unit_length: bool = True
    """Scale each gene's row of each dataset to length 1, which gives datasets an equal say."""


class HierarchySettings(Section):
    min_genes: int = Field(5, ge=2)
    """Training positives that a term needs to join a Bayes net. Smaller terms keep their SVM."""
    max_terms: int = Field(30, ge=2, le=30)
    """The most terms in one subgraph."""
    outputs: Literal["gaussian", "plain_gaussian", "binary"] = "gaussian"
    """For `hier_net` and `hier_map`: model an SVM's output by Gaussians whose ratio rises with it,
    by the paper's plain ones, or only by its sign."""
    condition_on: Literal["children", "parents"] = "children"
    """For `hier_net` and `hier_map`: the terms on which a term's probability is conditioned."""


class NaiveBayesSettings(Section):
    min_genes: int = Field(21, ge=3)
    """Training positives that a term needs for per-dataset SVMs."""
    bins: int = Field(10, ge=2, le=100)
    """Bins into which each dataset's SVM output is cut."""


class RuleSettings(Section):
    change: float = Field(0.6, gt=0, allow_inf_nan=False)
    """The least rise or fall, in log2 units, that counts as increasing or decreasing."""
    steady: float = Field(0.2, ge=0, allow_inf_nan=False)
    """The most that a constant profile may depart from its mean, in log2 units."""
    smooth: bool = True
    """Average each time point with the one before it, before templates are matched."""
    discerned: float = Field(0.95, gt=0, le=1)
    """The share of the genes outside a term that each of its rules must exclude."""
    searches: int = Field(32, ge=1, le=256)
    """Rules sought for each gene of a term."""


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
    horizon_years: float = Field(5, ge=0.1, le=20)
    """The years for which `stacked` predicts: its probability is that the term is among a gene's
    gains in that time, if the gene gains any annotation."""
    negatives: Literal["all", "annotated", "specific"] = "all"
    """The genes that SVMs and Bayes nets take to lack a term: `all` others, the `annotated` ones
    of its aspect, or the `specific` ones of those, whose annotation does not stop above it."""
    preprocessing: PreprocessingSettings = PreprocessingSettings()
    """How datasets become features."""
    svm: SvmSettings = SvmSettings()
    """The bagged SVMs, on all data and on each dataset."""
    hierarchy: HierarchySettings = HierarchySettings()
    """The Bayes nets over the ontology."""
    naive_bayes: NaiveBayesSettings = NaiveBayesSettings()
    """The combination of per-dataset SVMs."""
    rules: RuleSettings = RuleSettings()
    """The rules that are learned from time courses."""
    terms_per_job: int | None = Field(None, ge=1)
    """Terms in one SVM job. By default, as many as make a job last minutes. Changes no score."""
    bootstraps_per_job: int | None = Field(None, ge=1)
    """Rounds of bagging in one SVM job. By default, all. Changes no score."""
