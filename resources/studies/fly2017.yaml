# The fly as a curated genome: annotations of May 2017, judged on those of the next five years.
# Paths start in the data's proteins/ folder: copy this file there, or point data_folder there.
data_folder: .
ontology: ../mouse/go_2019-01-27.obo.gz
annotations: fb_2017-05.gaf.gz
datasets:
  pfam: {kind: sets, path: fly_pfam.gmt.gz}
  interactions: {kind: network, path: fly_mentha.txt.gz, gene: 1, feature: 2, weighted: false}
evaluation:
  later_annotations: {path: fb_2025-02-03.gaf.xz, until: 2022-05-01}
methods: [stacked]
