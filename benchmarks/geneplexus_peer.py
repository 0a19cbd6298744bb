"""PyGenePlexus on a network of our own, through its route for custom data.

python benchmarks/geneplexus_peer.py DATA_FOLDER GENES.txt OUT.tsv    answers one list
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.stats import hypergeom
from sklearn.linear_model import LogisticRegression

DIMENSIONS, WALKS, WALK_LENGTH, WINDOW = 128, 10, 80, 10


def node2vec(edges: sparse.csr_array) -> np.ndarray:
    """With the defaults of Grover and Leskovec (2016): p = q = 1, so the walks are uniform."""
    from gensim.models import Word2Vec

    rng, n, degrees = np.random.default_rng(0), edges.shape[0], np.diff(edges.indptr)
    steps = [np.concatenate([rng.permutation(n) for _ in range(WALKS)])]
    for _ in range(WALK_LENGTH - 1):
        steps.append(edges.indices[edges.indptr[steps[-1]] + rng.integers(degrees[steps[-1]])])
    walks = np.array(range(n), object)[np.stack(steps, axis=1)].tolist()
    model = Word2Vec(
        walks, vector_size=DIMENSIONS, window=WINDOW, min_count=0, sg=1, workers=1, epochs=1
    )
    return model.wv.vectors[[model.wv.key_to_index[node] for node in range(n)]]


def write_data(
    folder: Path, symbols: dict[str, str], features: np.ndarray, terms: dict[str, list[str]]
) -> None:
    """`symbols` has the network's Entrez IDs in order. Negatives are drawn from `terms`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "NodeOrder__Ours__Net.txt").write_text("\n".join(symbols) + "\n")
    np.save(folder / "Data__Ours__Feat__Net.npy", features)
    collection = {
        **{term: {"Name": term, "Task": "GO", "Genes": genes} for term, genes in terms.items()},
        "Universe": sorted({gene for genes in terms.values() for gene in genes}),
        "Term_Order": list(terms),
    }
    (folder / "GSC__Ours__Train__Net.json").write_text(json.dumps(collection))
    named = {gene: [symbol] for gene, symbol in symbols.items()}
    conversions = {f"{kind}-to-Entrez": {} for kind in ("ENSG", "Symbol", "ENSP", "ENST")}
    for name, table in (conversions | {"Entrez-to-Symbol": named, "Entrez-to-Name": named}).items():
        (folder / f"IDconversion__Ours__{name}.json").write_text(json.dumps(table))


def negatives(terms: sparse.csr_array, positives: np.ndarray) -> np.ndarray:
    """Its rule: the collection's genes, less those of any term in which the list is enriched."""
    universe = terms.sum(axis=1) > 0
    pairs = np.stack([terms[positives].sum(axis=0), terms.sum(axis=0)])
    (shared, sizes), places = np.unique(pairs, axis=1, return_inverse=True)
    enriched = (hypergeom.sf(shared - 1, universe.sum(), sizes, len(positives)) < 0.05)[places]
    universe[positives] = False
    return np.flatnonzero(universe & (terms @ enriched == 0))


def probabilities(
    features: np.ndarray | sparse.csr_array, positives: np.ndarray, others: np.ndarray, C: float
) -> np.ndarray:
    """Its model, without the look-ups by name on which the package spends most of its time."""
    rows = np.concatenate([positives, others])
    model = LogisticRegression(C=C, max_iter=10_000)
    return model.fit(features[rows], np.arange(len(rows)) < len(positives)).predict_proba(features)[
        :, 1
    ]


def answer(folder: str, genes: str, out: str) -> None:
    """The package itself, with its defaults. Prints the CPU seconds spent after the imports."""
    from geneplexus import GenePlexus

    warnings.simplefilter("ignore")
    start = time.process_time()
    own = {"sp_trn": "Ours", "sp_res": "Ours", "gsc_trn": "Train", "gsc_res": "Train"}
    peer = GenePlexus(folder, net_type="Net", features="Feat", auto_download=False, **own)
    peer.load_genes(Path(genes).read_text().split())
    peer.fit()
    peer.predict()
    print(time.process_time() - start)
    peer.model_info["All-Genes"].results["Ours-Train"].df_probs.to_csv(out, sep="\t")


if __name__ == "__main__":
    answer(*sys.argv[1:])
