"""SVM scores corrected by one Bayes net over a whole aspect."""

from genefunc.methods import Method
from genefunc.methods._whole_net import plan_nets

METHOD = Method(
    description="SVM scores corrected by one Bayes net over a whole aspect "
    "(Barutcuoglu et al., 2006)",
    scale="probability",
    on_training_genes="optimistic",
    rank=50,
    plan=lambda builder: plan_nets(builder, "hier_net", "Marginals"),
)
