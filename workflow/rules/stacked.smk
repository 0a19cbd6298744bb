# Needs datasets and training labels. Makes the default method's probabilities.


rule stacked:
    """Fit one model for all terms, and score every gene."""
    input:
        views=study.input("views"),
        tables=study.input("tables"),
        training=study.input("training"),
    output:
        directory(study.folder("stacked")),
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
        "{params.run} methods.stacked:stack {output:q} &> {log:q}"


rule vote:
    """Find each term's rules on time courses, and count their votes."""
    input:
        courses=study.input("courses"),
        training=study.input("training"),
    output:
        directory(study.folder("vote")),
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
        "{params.run} methods.rules:vote {output:q} &> {log:q}"
