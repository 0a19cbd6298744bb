"""Guan et al. (2008), Genome Biology 9:S3, on a rebuild of the MouseFunc task."""

CHROMATIN = "GO:0016568"
PRDM14 = "MGI:3588194"
MITOCHONDRION = "GO:0007005"
YEAST_GENES = {"icy1": "YMR195W", "oms1": "YDR316W"}
BASELINES = ["propagation", "logistic", "degree"]
"""They stand in for the other MouseFunc teams, whose scores are not available."""
