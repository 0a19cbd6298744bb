"""A generated study with pathways to learn a network from."""

import numpy as np
from studies import gene, write_rows, write_study

# A chain of pathways, each overlapping the next by two genes.
CHAIN = {f"path{n}": range(13 * n, 13 * n + 15) for n in range(16)}


def write_gmt(path, sets):
    write_rows(path, [(name, "", *map(gene, genes)) for name, genes in sets.items()])


def network_study(folder, sets=CHAIN, methods=("prior",), **network):
    """Papers mention three genes of one pathway, or of a stretch that no pathway lists."""
    rng = np.random.default_rng(0)
    papers = {"kind": "sets", "path": "papers.gmt"}
    section = {"pathways": "pathways.gmt", "extra_datasets": {"papers": papers}, **network}
    study = write_study(folder, methods=list(methods), network={"edges_per_gene": 5, **section})
    write_gmt(folder / "pathways.gmt", sets)
    mentioned = {f"paper{n}": 13 * (n % 22) + rng.choice(15, 3, False) for n in range(600)}
    write_gmt(folder / "papers.gmt", mentioned)
    return study
