# Needs the ontology and term sizes. Makes Markov blankets and breadth-first subgraphs.


use rule job as subgraphs with:
    output:
        directory(study_run.folder("subgraphs")),
