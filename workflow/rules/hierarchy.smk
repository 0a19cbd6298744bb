# Needs SVM scores and the ontology. Corrects the scores with Bayes nets.


rule subgraphs:
    """Cut a Markov blanket and a breadth-first subgraph around each term."""
    input:
        training=study.input("training"),
    output:
        directory(study.folder("subgraphs")),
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
        "{params.run} methods._subgraph_nets:cut_subgraphs {output:q} &> {log:q}"


rule validate_nets:
    """Measure each subgraph's Bayes net by its out-of-bag AUC."""
    input:
        svm=study.input("svm"),
        subgraphs=study.input("subgraphs"),
        training=study.input("training"),
    output:
        directory(study.folder("validate_nets")),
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
        "{params.run} methods._subgraph_nets:validate_nets {output:q} &> {log:q}"


rule inference:
    """Correct each term's scores with its best net."""
    input:
        svm=study.input("svm"),
        validated=study.input("validated"),
        training=study.input("training"),
    output:
        directory(study.folder("inference")),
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
        "{params.run} methods._subgraph_nets:infer {output:q} &> {log:q}"


rule whole_net:
    """Solve one Bayes net over a whole aspect."""
    input:
        svm=study.input("svm"),
        training=study.input("training"),
    output:
        directory(study.folder("whole_net")),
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
        "{params.run} methods._whole_net:solve {output:q} &> {log:q}"
