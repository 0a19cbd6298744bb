# Needs datasets and pathways. Makes the functional network, which may itself be a dataset.


rule pair_features:
    """Prepare the features that a dataset gives to pairs of genes."""
    input:
        dataset=study.input("dataset"),
        diffused=study.input("diffused"),
        genes=study.input("genes"),
    output:
        directory(study.folder("pair_features")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.pair_features:of_dataset {output:q} &> {log:q}"


rule annotation_pair_features:
    """The same for the training annotations."""
    input:
        training=study.input("training"),
    output:
        directory(study.folder("annotation_pair_features")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.pair_features:of_annotations {output:q} &> {log:q}"


rule pair_model:
    """Learn which pairs work in one pathway."""
    input:
        features=study.input("features"),
        gold=study.input("gold"),
    output:
        directory(study.folder("pair_model")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.network:train {output:q} &> {log:q}"


rule score_pairs:
    """Score a part of all pairs."""
    input:
        features=study.input("features"),
        model=study.input("model"),
    output:
        directory(study.folder("score_pairs")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.network:score {output:q} &> {log:q}"


rule network:
    """Keep each gene's most probable partners."""
    input:
        parts=study.input("parts"),
        model=study.input("model"),
        genes=study.input("genes"),
    output:
        directory(study.folder("network")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.network:join {output:q} &> {log:q}"


rule network_files:
    """Write the network for spreadsheets and Cytoscape."""
    input:
        network=study.input("network"),
        gold=study.input("gold"),
        genes=study.input("genes"),
    output:
        directory(study.folder("network_files")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.network:export {output:q} &> {log:q}"
