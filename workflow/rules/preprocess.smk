# Needs the datasets as they were read. Makes features, without seeing a label.


rule preprocess:
    """Filter and scale a dataset, so that each has an equal say."""
    input:
        dataset=study.input("dataset"),
    output:
        directory(study.folder("preprocess")),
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
        "{params.run} steps.preprocess:preprocess_dataset {output:q} &> {log:q}"


rule diffusion:
    """Turn a network into features, by its diffusion kernel."""
    input:
        dataset=study.input("dataset"),
    output:
        directory(study.folder("diffusion")),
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
        "{params.run} steps.diffusion:diffuse {output:q} &> {log:q}"


rule graph:
    """Link each gene to its nearest neighbours in a dataset."""
    input:
        dataset=study.input("dataset"),
        genes=study.input("genes"),
    output:
        directory(study.folder("graph")),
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
        "{params.run} steps.graphs:link_neighbours {output:q} &> {log:q}"


rule views:
    """Embed the genes of a dataset."""
    input:
        dataset=study.input("dataset"),
        genes=study.input("genes"),
    output:
        directory(study.folder("views")),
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
        "{params.run} steps.views:embed {output:q} &> {log:q}"
