# The targets of CAFA3 of which nothing was known. Their headers name their species.
# Paths start in the data's proteins/ folder: copy this file there, or point data_folder there.
data_folder: .
proteins: cafa3.fasta.gz
taxon_constraints: [only_in_taxon_2026-06-22.tsv.gz, never_in_taxon_2026-06-22.tsv.gz, go-taxon-groupings.obo.gz]
ontology: go_2016-08.obo.gz
references:
  swissprot:
    proteins: reference_2016.fasta.gz
    annotations: reference_2016.tsv.gz
evaluation:
  later_annotations: {path: cafa3_truth.tsv.gz, evidence: all}
