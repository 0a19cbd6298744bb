# The MouseFunc task from files as their producers publish them, on MGI's gene IDs.
# Paths start in the data's mouse/ folder: copy this file there, or point data_folder there.
data_folder: .
genes: {path: Mus_musculus_2020-02.gene_info.gz, id: MGI, with_data: true}
mappings:
  - idmap_uniprot_entrez_ensembl_2019-10.tsv.gz
ontology: go_2014-10.obo.gz
annotations: {path: goa_mouse_2014-10.gaf.gz, until: 2006-02-17}
terms: {min_genes: 3, max_genes: 300}
datasets:
  pfam: {kind: sets, path: pfam_mouse_entrez.gmt.gz}
  scop: {kind: sets, path: scop_superfamily_mouse_entrez.gmt.gz}
  interpro:
    kind: sets
    path: interpro_human_enrichr_2019.gmt.gz
    orthologs: &human {path: HMD_HumanPhenotype_2016-01.rpt.gz, source: [1, 2], target: 5}
  phenotype: {kind: sets, path: HMD_HumanPhenotype_2016-01.rpt.gz, gene: 5, feature: 6}
  disease:
    kind: sets
    path: MGI_OMIM_2015-09.rpt.gz
    gene: EntrezGene ID
    feature: OMIM Disease ID
    where: {NCBI Taxon ID: 10090}
    plus:
      - path: MGI_OMIM_2015-09.rpt.gz
        gene: EntrezGene ID
        feature: OMIM Disease ID
        where: {NCBI Taxon ID: 9606}
        orthologs: *human
  # The species in which each gene has a homolog.
  conservation: {kind: sets, path: homologene.tsv.gz, gene: Gene.ID, feature: Taxonomy, group: HID}
  interactions:
    kind: network
    path: ppi_biogrid_mouse_2016.tsv.gz
    plus:
      - {path: ppi_biogrid_human_3.4.126.tsv.gz, orthologs: *human}
      - ppi_string_experiments_mouse_2020.tsv.gz
  tissues: {kind: matrix, path: expr_encode_17tissues.tsv.gz}
  cell_types: {kind: matrix, path: expr_celltypes_28.tsv.gz}
  embryo: {kind: matrix, path: expr_embryo_E-ERAD-401.tpms.tsv.gz}
evaluation:
  test_share: 0.2
  later_annotations: {path: goa_mouse_2014-10.gaf.gz, until: 2006-10-13}
