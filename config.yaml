# The example: 2,500 human genes and their annotations of 2016, judged on held-out genes and on
# what they had gained by 2019. resources/example/README.md gives the sources.
genes: resources/example/genes.tsv
ontology: resources/example/go.obo
annotations: resources/example/annotations_2016-12.gaf.gz
horizon_years: 2
terms:
  min_genes: 3
datasets:
  pfam: {kind: sets, path: resources/example/pfam.tsv.gz}
  prosite: {kind: sets, path: resources/example/prosite.tsv.gz}
  tissues: {kind: matrix, path: resources/example/tissues.tsv.gz, origin: expression}
  cooccurrence: {kind: network, path: resources/example/cooccurrence.tsv.gz, origin: sequence}
evaluation:
  test_genes: resources/example/test_genes.txt
  later_annotations: resources/example/annotations_2019-01.gaf.gz
