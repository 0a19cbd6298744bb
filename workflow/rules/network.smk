# Needs datasets and pathways. Makes the functional network, which may itself be a dataset.


use rule job as pair_features with:
    output:
        directory(study_run.folder("pair_features")),


use rule job as pair_model with:
    output:
        directory(study_run.folder("pair_model")),


use rule job as score_pairs with:
    output:
        directory(study_run.folder("score_pairs")),


use rule job as network with:
    output:
        directory(study_run.folder("network")),


use rule job as network_files with:
    output:
        directory(study_run.folder("network_files")),
