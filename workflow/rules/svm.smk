# Needs features and training labels. Makes bagged SVM scores, on all data or on one dataset.


use rule job as svm with:
    output:
        directory(study_run.folder("svm")),
    threads: study_run.threads


# Only with bootstraps_per_job: some rounds of bagging, whose median `svm` then takes.
use rule job as svm_rounds with:
    output:
        temp(directory(study_run.folder("svm_rounds"))),
    threads: study_run.threads
