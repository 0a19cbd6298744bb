# Human chromosome 22, annotated as if nothing were known of humans: `genefunc annotate example`.
proteins: chromosome22.faa.gz
taxon: 9606
ontology: go.obo.gz
references:
  six_species: {proteins: reference.faa.gz, annotations: reference.tsv.gz}
# What experiments have shown of these proteins. It judges the predictions, and has no say in them.
evaluation:
  later_annotations: chromosome22.tsv.gz
