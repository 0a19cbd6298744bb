# Needs the stacked model and its scores. Makes the chance that a term is annotated next.


rule back_test:
    """Cut the annotations at earlier dates, and learn what the genes gained next."""
    input:
        model=study.input("model"),
    output:
        directory(study.folder("back_test")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    threads: study.threads
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} methods._gains:learn {output:q} &> {log:q}"


rule gains:
    """Predict the gains of a slice of the genes."""
    input:
        model=study.input("model"),
    output:
        directory(study.folder("gains")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    threads: study.threads
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} methods._gains:score {output:q} &> {log:q}"


rule gains_of_test_genes:
    """Do the same for the test genes, from their own annotations too. No measure reads it."""
    input:
        model=study.input("model"),
        labels=study.input("labels"),
    output:
        directory(study.folder("gains_of_test_genes")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/genefunc.yaml"
    threads: study.threads
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} methods._gains:score_test_genes {output:q} &> {log:q}"
