# Needs whatever a paper's figures show. Makes the figures, and their comparison with the paper.


use rule job as experiment with:
    output:
        directory(study_run.folder("experiment")),
    threads: study_run.threads


use rule job as figures with:
    output:
        directory(study_run.folder("figures")),
