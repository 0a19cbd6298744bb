# Needs datasets and training labels. Makes gene graphs, their weights and the baselines' scores.


use rule job as graph with:
    output:
        directory(study_run.folder("graph")),


use rule job as dataset_weights with:
    output:
        directory(study_run.folder("dataset_weights")),


use rule job as prior with:
    output:
        directory(study_run.folder("prior")),


use rule job as degree with:
    output:
        directory(study_run.folder("degree")),


use rule job as logistic with:
    output:
        directory(study_run.folder("logistic")),
    threads: study_run.threads


use rule job as propagation with:
    output:
        directory(study_run.folder("propagation")),
    threads: study_run.threads


use rule job as cross_fitted_propagation with:
    output:
        directory(study_run.folder("cross_fitted_propagation")),
    threads: study_run.threads
