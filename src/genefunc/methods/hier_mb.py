"""SVM scores corrected by a Bayes net over a term's Markov blanket."""

from genefunc.methods import Method
from genefunc.methods._subgraph_nets import plan_correction

METHOD = Method(
    description="SVM scores corrected by a Bayes net over a term's Markov blanket "
    "(Guan et al., 2008)",
    scale="probability",
    on_training_genes="optimistic",
    rank=70,
    plan=lambda builder: plan_correction(builder, "hier_mb"),
)
