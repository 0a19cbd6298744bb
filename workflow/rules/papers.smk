# Needs whatever a paper's figures show. Makes the figures, and their comparison with the paper.


rule experiment:
    """Run one of a paper's own experiments."""
    input:
        unpack(study.all_inputs),
    output:
        directory(study.folder("experiment")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/report.yaml"
    threads: study.threads
    resources:
        **study.resources,
    params:
        run=study.launcher,
        stage=study.stage,
    shell:
        "{params.run} {params.stage} {output:q} &> {log:q}"


rule figures:
    """Redraw a paper's figures."""
    input:
        unpack(study.all_inputs),
    output:
        report(
            directory(study.folder("figures")),
            patterns=["figures/{name}.png"],
            category="The paper",
        ),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/report.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
        stage=study.stage,
    shell:
        "{params.run} {params.stage} {output:q} &> {log:q}"
