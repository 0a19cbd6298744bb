# Needs everything else. Copies out what people open, and last writes results.json.
#
# `update` keeps Snakemake from deleting a file before the job starts. So the last run stays readable
# until this one is whole, and the job replaces only what genefunc wrote and nobody has edited.


rule publish:
    """Put the results where people look for them."""
    input:
        tables=study.input("tables", implied=False),
        parts=study.input("parts", implied=False),
    output:
        record=directory(study.path(study.plan.target.output)),
        run=update(study.path("results.json")),
        pages=update(study.published("report/index.html", "network/network.graphml")),
        tables=report(
            update(
                study.published(
                    "predictions.tsv",
                    "comparison.tsv",
                    "network/edges.tsv",
                    "provenance.yaml",
                )
            ),
            category="Results",
        ),
    log:
        study.log(study.plan.target.name),
    benchmark:
        study.benchmark(study.plan.target.name)
    conda:
        "../../envs/report.yaml"
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.publish:publish {output.record:q} &> {log:q}"
