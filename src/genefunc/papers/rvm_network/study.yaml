# The paper's kinds of data for human genes. Paths start from the data folder's human/.
genes: {path: orghs_genes.tsv.gz, where: {gene_type: protein-coding}}
mappings: [orghs_ensembl.tsv.gz, orghs_alias.tsv.gz]
ontology: ../mouse/go-basic_2021-12-15.obo.gz
annotations: orghs_go.tsv.gz
datasets:
  pubmed: {kind: sets, path: orghs_pubmed.tsv.gz}
  pfam: {kind: sets, path: orghs_pfam.tsv.gz}
  prosite: {kind: sets, path: orghs_prosite.tsv.gz}
  omim: {kind: sets, path: orghs_omim.tsv.gz}
  biogrid: {kind: network, path: biogrid_3.4.126_entrez.tsv.gz}
  huri: {kind: network, path: huri_2020.tsv.gz}
  regulation: {kind: network, path: trrust_rawdata.human.tsv.gz}
  gtex: {kind: matrix, path: gtex_v4_tissue.tsv.gz}
  protein_atlas: {kind: matrix, path: hpa_tissue_tpm.tsv.gz}
  # The test sets, which give no feature.
  biocarta: {kind: sets, path: msigdb_v7.4_biocarta.symbols.gmt.gz}
  nci: {kind: sets, path: msigdb_v7.4_pid.symbols.gmt.gz}
  # For Figure 3a alone.
  older_kegg: {kind: sets, path: msigdb_v7.4_kegg.symbols.gmt.gz}
network:
  pathways: orghs_kegg.tsv.gz
  datasets: [pubmed, pfam, prosite, omim, biogrid, huri, regulation, gtex, protein_atlas]
  # Read only so that the comparison of negatives has them. Each model sets its own.
  negatives: compartments
