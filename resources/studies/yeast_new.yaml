# Budding yeast as a new genome with data of its own, and a reference that leaves it out.
# Paths start in the data's yeast/ folder: copy this file there, or point data_folder there.
data_folder: .
genes:
  path: SGD_features.tab.gz
  where: {qualifier: [Verified, Uncharacterized, Verified|silenced_gene]}
# Only the GAF's identifiers are read, to join UniProt's accessions to SGD's.
mappings: [{path: sgd_2025-01-06.gaf.xz, columns: [2, 17]}]
proteins: ../proteins/yeast_UP000002311.fasta.gz
taxon: 559292
ontology: ../mouse/go_2019-01-27.obo.gz
references:
  swissprot:
    proteins: ../proteins/reference_2016.fasta.gz
    annotations: ../proteins/reference_2016.tsv.gz
    without_taxa: 559292
datasets:
  interactions: {kind: network, path: biogrid_2011_untyped.tsv.gz}
  stress: {kind: matrix, path: gasch2000.pcl.gz}
  cell_cycle: {kind: matrix, path: spellman1998.pcl.gz}
  eisen: {kind: matrix, path: eisen1998.pcl.gz}
