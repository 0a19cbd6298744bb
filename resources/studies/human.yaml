# Human genes on Entrez IDs, from tables of org.Hs.eg.db and published networks and expression.
# Paths start in the data's human/ folder: copy this file there, or point data_folder there.
data_folder: .
genes: {path: orghs_genes.tsv.gz, where: {gene_type: protein-coding}}
mappings: [orghs_ensembl.tsv.gz, orghs_alias.tsv.gz]
ontology: ../mouse/go-basic_2021-12-15.obo.gz
annotations: orghs_go.tsv.gz
terms: {min_genes: 10, max_genes: 300}
datasets:
  pfam: {kind: sets, path: orghs_pfam.tsv.gz}
  prosite: {kind: sets, path: orghs_prosite.tsv.gz}
  biogrid: {kind: network, path: biogrid_3.4.126_entrez.tsv.gz}
  huri: {kind: network, path: huri_2020.tsv.gz}
  regulation: {kind: network, path: trrust_rawdata.human.tsv.gz, directed: true}
  gtex: {kind: matrix, path: gtex_v4_tissue.tsv.gz}
  protein_atlas: {kind: matrix, path: hpa_tissue_tpm.tsv.gz}
evaluation:
  test_share: 0.1
