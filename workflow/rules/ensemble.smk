# Needs SVM and corrected scores. Combines the per-dataset SVMs, and picks a method per term.


use rule job as naive_bayes with:
    output:
        directory(study_run.folder("naive_bayes")),


use rule job as ensemble with:
    output:
        directory(study_run.folder("ensemble")),
