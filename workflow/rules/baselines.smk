# Needs datasets and training labels. Makes the scores that a better method has to beat.


rule prior:
    """Score each term by its frequency."""
    input:
        training=study.input("training"),
    output:
        directory(study.folder("prior")),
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
        "{params.run} methods.prior:prior {output:q} &> {log:q}"


rule degree:
    """Score each gene by its number of links."""
    input:
        datasets=study.input("datasets"),
        training=study.input("training"),
    output:
        directory(study.folder("degree")),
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
        "{params.run} methods.degree:degree {output:q} &> {log:q}"


rule logistic:
    """Fit a logistic regression for each term."""
    input:
        features=study.input("features"),
        training=study.input("training"),
    output:
        directory(study.folder("logistic")),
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
        "{params.run} methods.logistic:logistic {output:q} &> {log:q}"


rule propagation:
    """Propagate each term's labels over the graphs."""
    input:
        graphs=study.input("graphs"),
        training=study.input("training"),
    output:
        directory(study.folder("propagation")),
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
        "{params.run} methods.propagation:propagation {output:q} &> {log:q}"


rule cross_fitted_propagation:
    """The same with folds of genes hidden, where none is held out."""
    input:
        graphs=study.input("graphs"),
        views=study.input("views"),
        training=study.input("training"),
    output:
        directory(study.folder("cross_fitted_propagation")),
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
        "{params.run} methods.propagation:cross_fitted_propagation {output:q} &> {log:q}"
