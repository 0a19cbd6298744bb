# The prospective study. Budding yeast learns from the experimental annotations of February 2019 and
# from data of 2011 or earlier, and is judged on the experimental annotations of January 2025.
# Paths start in the data's yeast/ folder: copy this file there, or point data_folder there.
data_folder: .
genes:
  path: SGD_features.tab.gz
  where: {qualifier: [Verified, Uncharacterized, Verified|silenced_gene]}
ontology: ../mouse/go_2019-01-27.obo.gz
annotations: {path: sgd_2019-02-20.gaf.xz, evidence: experimental}
terms: {min_genes: 3, max_genes: 300}
datasets:
  domains: {kind: sets, path: interpro_domains_intact2006.tsv.gz}
  localisation: {kind: sets, path: huh2003_localisation.tsv.gz}
  regulators: {kind: sets, path: lee2002_tf_binding_pvalues.tsv.gz, at_most: 0.001}
  interactions: {kind: network, path: biogrid_2011_untyped.tsv.gz}
  stress: {kind: matrix, path: gasch2000.pcl.gz}
  cell_cycle: {kind: matrix, path: spellman1998.pcl.gz}
  eisen: {kind: matrix, path: eisen1998.pcl.gz}
evaluation:
  test_share: 0.2
  later_annotations: sgd_2025-01-06.gaf.xz
methods: [stacked, propagation]

# To learn from other species too, add these keys.
# proteins: ../proteins/yeast_UP000002311.fasta.gz
# mappings: [{path: sgd_2025-01-06.gaf.xz, columns: [2, 17]}]
# taxon: 559292
# references:
#   swissprot: {proteins: ../proteins/reference_2016.fasta.gz, annotations: ../proteins/reference_2016.tsv.gz}
