# Needs datasets and training labels. Makes the default method's probabilities.


use rule job as views with:
    output:
        directory(study_run.folder("views")),


use rule job as stacked with:
    output:
        directory(study_run.folder("stacked")),
    threads: study_run.threads


use rule job as stacked_as_new with:
    output:
        directory(study_run.folder("stacked_as_new")),
