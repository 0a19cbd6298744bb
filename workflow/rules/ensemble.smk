# Needs SVM and corrected scores. Combines the per-dataset SVMs, and picks a method per term.


rule naive_bayes:
    """Combine each term's per-dataset SVMs."""
    input:
        svms=study.input("svms"),
        training=study.input("training"),
    output:
        directory(study.folder("naive_bayes")),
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
        "{params.run} methods.naive_bayes:combine {output:q} &> {log:q}"


rule ensemble:
    """Take for each term the method with the best out-of-bag AUC."""
    input:
        svm=study.input("svm"),
        hier_mb=study.input("hier_mb"),
        hier_bfs=study.input("hier_bfs"),
        naive_bayes=study.input("naive_bayes"),
        training=study.input("training"),
    output:
        directory(study.folder("ensemble")),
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
        "{params.run} methods.ensemble:choose {output:q} &> {log:q}"
