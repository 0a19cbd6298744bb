# The fly as a new genome with data of its own, judged on FlyBase of 2017.
# Paths start in the data's proteins/ folder: copy this file there, or point data_folder there.
data_folder: .
proteins: fly.fasta.gz
mappings: fly_fbgn_fbpp_2016.tsv.gz
taxon: 7227
ontology: go_2016-08.obo.gz
references:
  swissprot: {proteins: reference_2016.fasta.gz, annotations: reference_2016.tsv.gz}
datasets:
  pfam: {kind: sets, path: fly_pfam.gmt.gz}
  interactions: {kind: network, path: fly_mentha.txt.gz, gene: 1, feature: 2, weighted: false}
interpro2go: pfam2go_2016-06-04.xz
evaluation:
  later_annotations: {path: fb_2017-05.gaf.gz, evidence: [experimental, TAS, IC]}
