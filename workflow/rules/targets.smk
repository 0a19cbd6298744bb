# Where a run may stop short of the report, as in `snakemake --cores 2 svm_scores`.


rule features:
    """Every dataset, preprocessed."""
    input:
        study.outputs_of("preprocess", "diffusion", "graph", "views"),


rule functional_network:
    """The learned network, if the study has a `network` section."""
    input:
        study.outputs_of("network_files"),


rule scores:
    """Every method's scores."""
    input:
        study.scores(*study.plan.tables),


for method in study.plan.tables:

    rule:
        """One method's scores."""
        name:
            f"{method}_scores"
        input:
            study.scores(method),


rule evaluation:
    """Every method's accuracy."""
    input:
        study.outputs_of("evaluate"),
