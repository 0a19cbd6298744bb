"""The models that are compared."""

from typing import NamedTuple, get_args

from genefunc.study.network import Model, Negatives

TEST_SETS = {"biocarta": "BioCarta", "nci": "NCI-PID"}
POLICIES: tuple[Negatives, ...] = get_args(Negatives)
CONTROL, DEFAULT = "publications", "boosting"


class Arm(NamedTuple):
    """`like` is the model whose features, positives and negatives this one gets."""

    title: str
    model: Model
    like: Model
    seconds_per_fit: float


ARMS = {
    "naive_bayes": Arm("Naive Bayes", "naive_bayes", "m1", 0.2),
    "m1": Arm("M1 = KC1", "m1", "m1", 0.6),
    "m2": Arm("M2", "m2", "m1", 0.6),
    "m3": Arm("M3", "m3", "m1", 2.5),
    "kc2": Arm("KC2", "kc2", "m1", 1.2),
    "kc3": Arm("KC3", "kc3", "m1", 1.2),
    "kc4": Arm("KC4", "kc4", "kc4", 0.6),
    "boosting_as_m1": Arm("Boosting, on M1's data", "boosting", "m1", 2),
    DEFAULT: Arm("Boosting (default)", "boosting", "boosting", 6),
    CONTROL: Arm("Publication counts", "naive_bayes", "m1", 0.1),
}
