# What all rules share.
#
# A job's name ends in a digest of its inputs, settings and code. So a folder that exists is up to
# date, whatever the time stamps say, and every input is `ancient`.


rule job:
    input:
        ancient(study_run.inputs),
    output:
        directory(study_run.folder("job")),
    log:
        study_run.log,
    priority: study_run.demands.priority
    conda:
        "../../envs/genefunc.yaml"
    threads: 1
    resources:
        mem_mb=study_run.demands.memory_mb,
        runtime=study_run.demands.minutes,
    params:
        command=study_run.command,
        description=study_run.description,
    message:
        "{params.description}"
    shell:
        "{params.command} > {log:q} 2>&1"
