"""The colours of all figures."""

# Okabe and Ito's colours, which readers with any colour vision can tell apart, and three more.
BLUE, SKY, GREEN, ORANGE, RED, PINK = (
    "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7",
)  # fmt: skip
PURPLE, BROWN, SLATE = "#7b52ab", "#8c6d31", "#555555"

METHOD_COLOURS = {
    "stacked": RED,
    "ensemble": BLUE,
    "propagation": GREEN,
    "logistic": PINK,
    "svm": SKY,
    "hier_mb": ORANGE,
    "hier_bfs": BROWN,
    "hier_net": "#117733",
    "hier_map": "#999933",
    "rules": "#882255",
    "naive_bayes": PURPLE,
    "homology": "#44aa99",
    "best_hit": "#332288",
    "degree": SLATE,
    "prior": "#aaaaaa",
}
