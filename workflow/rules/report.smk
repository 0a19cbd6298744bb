# Needs the scores, their evaluation and the fitted models. Makes predictions.tsv and the report.


use rule job as predictions with:
    output:
        directory(study_run.folder("predictions")),


use rule job as report with:
    output:
        directory(study_run.folder("report")),
