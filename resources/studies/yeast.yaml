# Budding yeast from files as their producers publish them, on systematic ORF names: annotations
# up to 2009, judged on held-out genes and on those of 2010 and 2011.
# Paths start in the data's yeast/ folder: copy this file there, or point data_folder there.
data_folder: .
genes:
  path: SGD_features.tab.gz
  where: {qualifier: [Verified, Uncharacterized, Verified|silenced_gene]}
ontology: go_2012-01-04.obo.gz
annotations: {path: sgd_2011-12-24.gaf.gz, until: 2009-12-31}
terms: {min_genes: 3, max_genes: 300}
datasets:
  domains: {kind: sets, path: interpro_domains_intact2006.tsv.gz}
  localisation: {kind: sets, path: huh2003_localisation.tsv.gz}
  regulators: {kind: sets, path: lee2002_tf_binding_pvalues.tsv.gz, at_most: 0.001}
  interactions: {kind: network, path: interactions_typed_2007.tsv.gz, type: system_type}
  stress: {kind: matrix, path: gasch2000.pcl.gz}
  cell_cycle: {kind: matrix, path: spellman1998.pcl.gz}
  eisen: {kind: matrix, path: eisen1998.pcl.gz}
evaluation:
  test_share: 0.2
  later_annotations: sgd_2011-12-24.gaf.gz
