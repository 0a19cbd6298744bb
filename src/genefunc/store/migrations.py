"""What a results folder of format 1 does not store."""

from genefunc.model.traits import Traits

FORMAT_1_TRAITS = {
    name: Traits(name, scale, on_training_genes)  # type: ignore[arg-type]
    for names, scale, on_training_genes in [
        ("stacked", "calibrated", "cross_fitted"),
        ("prior", "probability", "cross_fitted"),
        ("hier_mb hier_bfs hier_net naive_bayes", "probability", "optimistic"),
        ("logistic", "probability", "in_sample"),
        ("svm rules degree", "score", "cross_fitted"),
        ("ensemble hier_map", "score", "optimistic"),
        ("propagation", "score", "in_sample"),
    ]
    for name in names.split()
}
