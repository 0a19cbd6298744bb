"""The keys that say how to learn a functional network."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from genefunc.study.files import ANY_CASE, AS_LIST, AS_WORDS, Text
from genefunc.study.settings import Section

Model = Literal["boosting", "m1", "m2", "m3", "kc1", "kc2", "kc3", "kc4", "naive_bayes"]
Negatives = Literal["distant", "unshared", "random", "compartments", "mixed"]


class NetworkSettings(Section):
    leave_out: Annotated[list[Text], AS_LIST] = Field([])
    """Pathways that give no positives, by name."""
    overview_maps: bool = False
    """Keep KEGG's global and overview maps, such as 01100, whose genes have little in common."""
    max_pathway_genes: int | None = Field(None, ge=2)
    """Leave out larger pathways. By default there is no limit."""
    datasets: Annotated[list[Text], AS_WORDS] | None = None
    """Those of the study's datasets that give pair features. By default, all."""
    go_similarity: bool | None = None
    """Whether the training genes' annotations give features. By default they do, unless the
    network is a dataset."""
    model: Annotated[Model, ANY_CASE] = "boosting"
    """Gradient boosting, or one of the models of the RVM paper."""
    negatives: Annotated[Negatives | None, ANY_CASE] = None
    """The pairs that count as unrelated. By default `mixed` for boosting, otherwise `distant`."""
    compartments: Text | None = None
    """For `negatives: compartments`: the dataset whose sets are places in the cell. By default,
    the main compartments of the annotations."""
    pairs: int = Field(50_000, ge=100, le=5_000_000)
    """The most positives to train on. There are as many negatives."""
    sample_size: int = Field(500, ge=20, le=5000)
    """Pairs that each RVM sees."""
    rounds: int = Field(20, ge=1, le=500)
    """Rounds of RVM-AdaBoost."""
    prior: float | None = Field(None, gt=0, lt=1)
    """The share of all pairs that work in one pathway. By default, that among pathway genes."""
    edges_per_gene: int = Field(25, ge=3, le=500)
    """Each gene keeps the edges to this many of its most probable partners."""
    min_probability: float = Field(0, ge=0, lt=1)
    """Leave out less probable edges."""
    as_dataset: str | None = Field(None, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")
    """A name under which the network joins the study's datasets, for every method to learn from."""

    @model_validator(mode="after")
    def _blind_to_labels(self) -> Self:
        if self.compartments and self.negatives != "compartments":
            raise ValueError("compartments applies only with `negatives: compartments`")
        why = "a network that is a dataset must not be made from the labels that it helps predict"
        if self.as_dataset and self.go_similarity:
            raise ValueError(f"go_similarity cannot go with as_dataset: {why}")
        if self.as_dataset and self.negatives == "compartments" and not self.compartments:
            raise ValueError(f"name a dataset as `compartments`: {why}")
        return self

    def check_names(self, own: Mapping[str, str], extra: Mapping[str, str]) -> None:
        """`own` and `extra` give the kinds of the study's datasets and of the network's."""
        kinds = {**own, **extra}
        if unknown := [name for name in self.datasets or [] if name not in kinds]:
            raise ValueError(f"network.datasets names {unknown[0]}, but there are {', '.join(own)}")
        if twice := sorted((own.keys() & extra.keys()) | (kinds.keys() & {self.as_dataset or ""})):
            raise ValueError(f"network gives the name {twice[0]}, which a dataset has already")
        if self.compartments and kinds.get(self.compartments) != "sets":
            raise ValueError("network.compartments should name a dataset of kind sets")
        if self.datasets == [] and not extra and not self.uses_go:
            raise ValueError("the network has no dataset to learn from")

    @property
    def uses_go(self) -> bool:
        return not self.as_dataset if self.go_similarity is None else self.go_similarity

    @property
    def negative_policy(self) -> Negatives:
        return self.negatives or default_negatives(self.model)


def default_negatives(model: Model) -> Negatives:
    return "mixed" if model == "boosting" else "distant"
