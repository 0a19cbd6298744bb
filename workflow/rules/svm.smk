# Needs features and training labels. Makes bagged SVM scores, on all data or on one dataset.


rule svm:
    """Bag an SVM for each term, on all datasets side by side."""
    input:
        features=study.input("features"),
        training=study.input("training"),
        rounds=study.input("rounds"),
    output:
        directory(study.folder("svm")),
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
        "{params.run} methods.svm:bag {output:q} &> {log:q}"


rule dataset_svm:
    """Bag an SVM for each term, on one dataset."""
    input:
        features=study.input("features"),
        training=study.input("training"),
        rounds=study.input("rounds"),
    output:
        directory(study.folder("dataset_svm")),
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
        "{params.run} methods.svm:bag {output:q} &> {log:q}"


rule svm_rounds:
    """With bootstraps_per_job: fit some of the rounds of bagging."""
    input:
        features=study.input("features"),
        training=study.input("training"),
    output:
        temp(directory(study.folder("svm_rounds"))),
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
        "{params.run} methods.svm:fit_rounds {output:q} &> {log:q}"
