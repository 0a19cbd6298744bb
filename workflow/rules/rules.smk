# Needs time courses and training labels. Finds each term's rules, and counts their votes.


use rule job as vote with:
    output:
        directory(study_run.folder("vote")),
