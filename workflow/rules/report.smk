# Needs the scores and all labels. Makes the measures of accuracy, the predictions and the report.


rule evaluate:
    """Measure every method's accuracy."""
    input:
        tables=study.input("tables", implied=False),
        parts=study.input("parts", implied=False),
        sets=study.input("sets"),
        views=study.input("views", implied=False),
    output:
        directory(study.folder("evaluate")),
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
        "{params.run} steps.evaluate:evaluate {output:q} &> {log:q}"


rule predictions:
    """List the default method's predictions."""
    input:
        tables=study.input("tables", implied=False),
        parts=study.input("parts", implied=False),
    output:
        directory(study.folder("predictions")),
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
        "{params.run} steps.predictions:list_predictions {output:q} &> {log:q}"


rule evidence:
    """Find what each source did to each listed prediction, and which genes voted."""
    input:
        tables=study.input("tables", implied=False),
        parts=study.input("parts", implied=False),
    output:
        directory(study.folder("evidence")),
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
        "{params.run} steps.evidence:explain {output:q} &> {log:q}"


rule report:
    """Write the pages and predictions.tsv."""
    input:
        tables=study.input("tables", implied=False),
        parts=study.input("parts", implied=False),
    output:
        report(
            directory(study.folder("report")),
            patterns=["report/figures/{name}.svg"],
            category="Accuracy",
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
    shell:
        "{params.run} steps.report:write_report {output:q} &> {log:q}"
