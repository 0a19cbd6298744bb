# The fly's proteome with no annotations of its own, judged on what FlyBase added from 2019 to 2025.
# Paths start in the data's proteins/ folder: copy this file there, or point data_folder there.
data_folder: .
proteins: fly.fasta.gz
taxon: 7227
taxon_constraints: [only_in_taxon_2026-06-22.tsv.gz, never_in_taxon_2026-06-22.tsv.gz, go-taxon-groupings.obo.gz]
ontology: go_2016-08.obo.gz
references:
  swissprot:
    proteins: reference_2016.fasta.gz
    annotations: reference_2016.tsv.gz
evaluation:
  later_annotations: {path: fly_truth.tsv.gz, evidence: all}
