# Arabidopsis thaliana as a new genome, judged on the rows that the reference holds back.
# Paths start in the data's proteins/ folder: copy this file there, or point data_folder there.
data_folder: .
proteins: arabidopsis.fasta.gz
taxon: 3702
taxon_constraints: [only_in_taxon_2026-06-22.tsv.gz, never_in_taxon_2026-06-22.tsv.gz, go-taxon-groupings.obo.gz]
ontology: go_2016-08.obo.gz
references:
  swissprot:
    proteins: reference_2016.fasta.gz
    annotations: reference_2016.tsv.gz
    without_taxa: 3702
evaluation:
  later_annotations: {path: arabidopsis_truth.tsv.gz, evidence: all}
