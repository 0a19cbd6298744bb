# Needs everything else. Makes results.json, and copies out the report and the predictions.


use rule job as publish with:
    output:
        directory(study_run.folder("publish")),
