# Needs SVM scores and training labels. Solves one Bayes net over each aspect.


use rule job as whole_net with:
    output:
        directory(study_run.folder("whole_net")),
