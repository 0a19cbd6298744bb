"""The most probable labelling under one Bayes net per aspect."""

from genefunc.methods import Method
from genefunc.methods._whole_net import plan_nets

METHOD = Method(
    description="the most probable labelling under one Bayes net per aspect "
    "(Barutcuoglu et al., 2006)",
    scale="score",
    on_training_genes="optimistic",
    rank=100,
    plan=lambda builder: plan_nets(builder, "hier_map", "Most probable labels"),
)
