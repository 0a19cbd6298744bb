# Needs proteins, and a reference of annotated ones. Makes scores from homologs and lineages.


rule diamond:
    """Search some proteins against the reference with DIAMOND."""
    input:
        queries=study.input("queries"),
        subjects=study.input("subjects"),
    output:
        directory(study.folder("diamond")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/diamond.yaml"
    threads: study.threads
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.search_diamond:find_hits {output:q} &> {log:q}"


rule embedded_search:
    """The same with spaced seeds and Opal, where DIAMOND is not installed."""
    input:
        queries=study.input("queries"),
        subjects=study.input("subjects"),
    output:
        directory(study.folder("embedded_search")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/pyopal.yaml"
    threads: study.threads
    resources:
        **study.resources,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.search_embedded:find_hits {output:q} &> {log:q}"


rule embed:
    """Turn some proteins into vectors with a language model."""
    input:
        model=study.input("model"),
        sequences=study.input("sequences"),
    output:
        directory(study.folder("embed")),
    log:
        study.log(),
    benchmark:
        study.benchmark()
    priority: study.priority
    conda:
        "../../envs/embedding.yaml"
    threads: study.threads
    resources:
        **study.resources,
        gpu=study.gpus,
    params:
        run=study.launcher,
    shell:
        "{params.run} steps.embed:embed {output:q} &> {log:q}"


rule reference_model:
    """Learn how far homologs can be trusted, by hiding the reference's species in turn."""
    input:
        hits=study.input("hits"),
        reference=study.input("reference"),
        sequences=study.input("sequences"),
        places=study.input("places"),
        embeddings=study.input("embeddings"),
    output:
        directory(study.folder("reference_model")),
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
        "{params.run} steps.reference_model:learn {output:q} &> {log:q}"


rule carry_over:
    """Give every protein its probabilities, and forecast their accuracy."""
    input:
        hits=study.input("hits"),
        model=study.input("model"),
        reference=study.input("reference"),
        sequences=study.input("sequences"),
        proteins=study.input("proteins"),
        embeddings=study.input("embeddings"),
        genes=study.input("genes"),
        terms=study.input("terms"),
    output:
        directory(study.folder("carry_over")),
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
        "{params.run} methods._carry_over:carry_over {output:q} &> {log:q}"


rule homology:
    """Let each protein's homologs vote by their bit scores."""
    input:
        hits=study.input("hits"),
        reference=study.input("reference"),
        genes=study.input("genes"),
        terms=study.input("terms"),
    output:
        directory(study.folder("homology")),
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
        "{params.run} methods.homology:homology {output:q} &> {log:q}"


rule best_hit:
    """Copy the terms of each protein's closest homolog."""
    input:
        hits=study.input("hits"),
        reference=study.input("reference"),
        genes=study.input("genes"),
        terms=study.input("terms"),
    output:
        directory(study.folder("best_hit")),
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
        "{params.run} methods.best_hit:best_hit {output:q} &> {log:q}"
