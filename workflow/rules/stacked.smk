# Needs datasets and training labels. Makes the default method's scores of genes taken as new.


rule stacked:
    """Fit one model for all terms, and score every gene. A large study takes the next four rules."""
    input:
        model=study.input("model"),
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


rule stacked_weights:
    """Give the genes their folds, and weigh the kernels on each half of them."""
    input:
        model=study.input("model"),
    output:
        directory(study.folder("stacked_weights")),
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
        "{params.run} methods.stacked:weigh {output:q} &> {log:q}"


rule stacked_ridge:
    """Invert the kernel of the annotated genes, under one half's weights."""
    input:
        model=study.input("model"),
    output:
        directory(study.folder("stacked_ridge")),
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
        "{params.run} methods.stacked:invert {output:q} &> {log:q}"


rule stacked_combiners:
    """Train and calibrate the neural nets."""
    input:
        model=study.input("model"),
    output:
        directory(study.folder("stacked_combiners")),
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
        "{params.run} methods.stacked:combine {output:q} &> {log:q}"


rule stacked_genes:
    """Score a slice of the genes as if they had no annotation."""
    input:
        model=study.input("model"),
    output:
        directory(study.folder("stacked_genes")),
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
        "{params.run} methods.stacked:score {output:q} &> {log:q}"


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


rule own_data:
    """In a new genome, let its datasets and other tools adjust what homologs suggest."""
    input:
        carried=study.input("carried"),
        hits=study.input("hits"),
        views=study.input("views"),
        suggestions=study.input("suggestions"),
        reference=study.input("reference"),
        organisms=study.input("organisms"),
    output:
        directory(study.folder("own_data")),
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
        "{params.run} methods._own_data:add_own_data {output:q} &> {log:q}"


rule likeness:
    """In a curated study, turn homologs into components and views."""
    input:
        carried=study.input("carried"),
        hits=study.input("hits"),
    output:
        directory(study.folder("likeness")),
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
        "{params.run} methods._curated:compare_proteins {output:q} &> {log:q}"


rule small_terms:
    """In a curated study, score the terms that only the references can teach."""
    input:
        carried=study.input("carried"),
        stacked=study.input("stacked"),
        as_new=study.input("as_new"),
        gains=study.input("gains"),
        reference=study.input("reference"),
        training=study.input("training"),
    output:
        directory(study.folder("small_terms")),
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
        "{params.run} methods._curated:score_small_terms {output:q} &> {log:q}"
