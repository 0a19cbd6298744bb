# Barutcuoglu et al. (2006) as a study: yeast processes as of April 2004, judged on those that
# followed by July 2005. Copy this file into the folder of the inputs, or add data_folder.
genes:
  path: SGD_features.tab.gz
  where: {qualifier: [Verified, Uncharacterized, Verified|silenced_gene]}
  with_data: true
ontology: go_2012-01-04.obo.gz
annotations: {path: sgd_2011-12-24.gaf.gz, until: 2004-04-30}
terms: {aspects: [biological_process], min_genes: 15}
datasets:
  interactions: {kind: network, path: interactions_typed_2007.tsv.gz, type: system, directed: true}
  stress: {kind: matrix, path: gasch2000.pcl.gz}
  cell_cycle: {kind: matrix, path: spellman1998.pcl.gz}
  eisen: {kind: matrix, path: eisen1998.pcl.gz}
  localisation: {kind: sets, path: huh2003_localisation.tsv.gz}
  regulators: {kind: sets, path: lee2002_tf_binding_pvalues.tsv.gz, at_most: 0.001}
evaluation:
  later_annotations: {path: sgd_2011-12-24.gaf.gz, until: 2005-07-31}

methods: [hier_net, hier_map]
negatives: specific
preprocessing: {min_nonzeros: 2, impute_neighbours: 15, unit_length: false}
svm: {classifier: hard_margin, bootstraps: 10}
hierarchy: {outputs: plain_gaussian, condition_on: children}
