# Needs subgraphs and SVM scores. Judges each Bayes net, then solves the best of each term.


use rule job as judge_nets with:
    output:
        directory(study_run.folder("judge_nets")),
    threads: study_run.threads


use rule job as inference with:
    output:
        directory(study_run.folder("inference")),
    threads: study_run.threads
