"""Accuracy and time of `genefunc predict` and PyGenePlexus, on 100 human pathways.

pip install geneplexus gensim
python benchmarks/predict_peer.py RESULTS HUMAN_DATA SCRATCH [--parts genefunc peer time]

RESULTS is a run of resources/studies/human.yaml, and HUMAN_DATA holds MSigDB's files. Each third of
a pathway is hidden in turn. Both tools get the rest, and rank the genes of the BioGRID network.

The peer's embedding is node2vec with 128 dimensions, 10 walks of 80 steps and p = q = 1. Version 3
offers only embeddings, so the rows on the adjacency matrix are an addition. Its negatives come from
GO's process terms, so it uses GO in every row. C = 1 is its default; the tuning pathways chose 1
for node2vec and 10 for adjacency. Accuracy is of its scikit-learn model, called directly, which
gives the package's probabilities. It is timed without other IDs or similar terms, and ours with.
"""

import argparse
import sys
import tempfile
from functools import cache, cached_property, partial
from pathlib import Path

import geneplexus_peer as peer
import numpy as np
import pandas as pd
from pathway_sets import FOLDS, Sets, choose_sets, split
from scipy import sparse
from timing import cost_of, timed

from genefunc import ListPredictor
from genefunc.evaluation.ranking import measures
from genefunc.evidence.sources import ANNOTATIONS
from genefunc.gene_lists.copies import fair_scorers
from genefunc.gene_lists.ranker import Ranker
from genefunc.store.objects import read_dataset

NETWORK = "biogrid"
PEER_TERM_SIZES = range(20, 201)
PEER_CS = [0.1, 1.0, 10.0, 100.0]
PEER_TUNING_SETS = 20
DEFAULT_PEER = "PyGenePlexus, node2vec, C=1"


class Contest:
    """Sets are rows of the network; `rows` gives each one's row in the study."""

    def __init__(self, results: Path, data: Path, scratch: Path) -> None:
        self.ours, self.scratch = ListPredictor(results), scratch
        stored, symbols = self.ours.results, self.ours.symbols
        network = read_dataset(stored.folder / stored.parts["raw_datasets"][NETWORK])
        self.genes, self.rows = network.genes, symbols.index.get_indexer(network.genes)
        self.test, self.tuning = choose_sets(data, symbols.iloc[self.rows])

        self.edges = network.adjacency()
        scratch.mkdir(parents=True, exist_ok=True)
        labels = stored.training.labels
        terms = labels.matrix.tocsr()[self.rows].astype(int)
        is_process = labels.ontology.terms["aspect"].to_numpy() == "biological_process"
        self._its_negatives = cache(lambda genes: peer.negatives(self.terms, np.array(genes)))
        self.terms = terms[:, is_process & np.isin(terms.sum(axis=0), PEER_TERM_SIZES)]

    @cached_property
    def features(self) -> dict[str, np.ndarray | sparse.csr_array]:
        if not (embedding := self.scratch / "node2vec.npy").exists():
            np.save(embedding, peer.node2vec(self.edges))
        return {"node2vec": np.load(embedding).astype(float), "adjacency": self.edges}

    def our_scores(self, given: np.ndarray) -> dict[str, np.ndarray]:
        on_list = np.isin(np.arange(len(self.ours.symbols)), self.rows[given])
        scorers, _ = fair_scorers(self.ours.scorers, self.ours.results.training.labels, on_list)
        ranker = Ranker.of(scorers, self.ours.symbols.index, self.rows[given])
        datasets = np.array([scorer.dataset for scorer in scorers])
        evidence = {
            "genefunc, default": np.ones(len(scorers), bool),
            "genefunc, no GO": datasets != ANNOTATIONS,
            "genefunc, network alone": datasets == NETWORK,
        }
        return {name: ranker.using(e).fit().log_odds[self.rows] for name, e in evidence.items()}

    def peer_scores(
        self, given: np.ndarray, settings: list[tuple[str, float]]
    ) -> dict[str, np.ndarray]:
        others = peer.negatives(self.terms, given)
        return {
            f"PyGenePlexus, {name}, C={C:g}": peer.probabilities(
                self.features[name], given, others, C
            )
            for name, C in settings
        }

    def judge(self, scores: dict[str, np.ndarray], genes: np.ndarray, fold: int) -> pd.DataFrame:
        """Against all genes outside the pathway, and against the peer's own negatives for it."""
        given, hidden = split(genes, fold)
        labels = np.zeros((2, len(self.genes)), np.int8)
        labels[1] = -1
        labels[1, self._its_negatives(tuple(genes))] = 0
        labels[:, given], labels[:, hidden] = -1, 1
        rows = {}
        for tool, values in scores.items():
            (auc, ap, _), (_, easy, _) = measures(np.float32([values, values]), labels)
            gain = np.log2(ap * np.sum(labels[0] >= 0) / len(hidden))
            rows[tool] = {"auc": auc, "ap": ap, "log2_ap_prior": gain, "ap_its_negatives": easy}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("tool")

    def tuned_peer(self) -> list[tuple[str, float]]:
        """For either kind of features: its default C, and the best on some of the tuning sets."""
        sets = list(self.tuning.values())[:: len(self.tuning) // PEER_TUNING_SETS]
        chosen = {(name, 1.0) for name in self.features}
        for name in self.features:
            tried = [(name, C) for C in PEER_CS]
            gains = sum(
                self.judge(self.peer_scores(split(genes, 0)[0], tried), genes, 0)["log2_ap_prior"]
                for genes in sets
            )
            chosen.add(tried[np.argmax(gains)])
        return sorted(chosen)


def judge_sets(contest: Contest, tool: str, sets: Sets) -> pd.DataFrame:
    """The measures of each set, averaged over its folds."""
    score = contest.our_scores
    if tool == "peer":
        score = partial(contest.peer_scores, settings=contest.tuned_peer())
    judged = {
        name: sum(contest.judge(score(split(genes, f)[0]), genes, f) for f in range(FOLDS)) / FOLDS
        for name, genes in sets.items()
    }
    return pd.concat(judged, names=["set"])


def compare(tables: list[Path]) -> None:
    by_set = pd.concat(pd.read_csv(path, sep="\t", index_col=["tool", "set"]) for path in tables)
    print(by_set.groupby("tool").mean().round(3).to_string())
    precision = by_set["ap"].unstack("tool")
    apart = precision[~precision.index.str.startswith("REACTOME")].mean().round(3)
    print(f"AP without Reactome, which contributes annotations to GO:\n{apart.to_string()}")
    for ours in precision.filter(like="genefunc"):
        for theirs in precision.filter(like="PyGenePlexus"):
            lead = precision[ours] - precision[theirs]
            print(
                f"{ours} against {theirs}: ahead on {np.sum(lead > 0)} of {len(lead)} sets, "
                f"AP {lead.mean():+.3f} (standard error {lead.sem():.3f})"
            )


def run_fresh(*arguments: object) -> tuple[float, str]:
    """The CPU seconds and output of a new Python process, with one thread and nothing compiled."""
    with tempfile.TemporaryDirectory() as cache:
        cost = cost_of([sys.executable, *arguments], NUMBA_CACHE_DIR=cache, OMP_NUM_THREADS=1)
    return cost.cpu, cost.output


def timing(contest: Contest, lists: int) -> None:
    """Also checks that the model that is judged gives what the package itself does."""
    folder, genes, out = (contest.scratch / name for name in ("peer", "genes.txt", "peer.tsv"))
    columns = contest.terms.tocsc()
    terms = np.split(contest.genes.to_numpy()[columns.indices], columns.indptr[1:-1])
    named = {f"T{number}": members.tolist() for number, members in enumerate(terms)}
    symbols = contest.ours.symbols[contest.genes].to_dict()
    peer.write_data(folder, symbols, contest.features["node2vec"], named)
    contest.ours.predict(contest.genes[:20])
    rows = {}
    for name in list(contest.test)[:: len(contest.test) // lists]:
        listed = np.sort(contest.test[name])
        genes.write_text("\n".join(contest.genes[listed]))
        results = contest.ours.results.folder
        ours, _ = run_fresh("-m", "genefunc.cli.main", "predict", results, genes)
        theirs, printed = run_fresh(peer.__file__, folder, genes, out)
        _, again = timed(contest.ours.predict, genes)
        real = pd.read_csv(out, sep="\t", dtype={"Entrez": str}).set_index("Entrez")["Probability"]
        model = contest.peer_scores(listed, [("node2vec", 1.0)])[DEFAULT_PEER]
        rows[name[:40]] = {
            "genes": len(listed),
            "genefunc_process": ours,
            "peer_process": theirs,
            "genefunc_next_list": again,
            "peer_next_list": float(printed.split()[-1]),
            "model_difference": np.abs(real[contest.genes].to_numpy() - model).max(),
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(pd.concat([table, table.mean().to_frame("mean").T]).to_string(float_format="%.3g"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("results", "data", "scratch"):
        parser.add_argument(name, type=Path)
    parts = ["genefunc", "peer", "time"]
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    parser.add_argument("--tuning", action="store_true", help="judge on the tuning sets instead")
    parser.add_argument("--timed", type=int, default=5, help="lists to time (default: 5)")
    args = parser.parse_args()
    contest = Contest(args.results, args.data, args.scratch)
    sets = "tuning" if args.tuning else "test"
    for tool in sorted(set(args.parts) - {"time"}):
        table = judge_sets(contest, tool, getattr(contest, sets))
        table.to_csv(args.scratch / f"{sets}_{tool}.tsv", sep="\t")
    if tables := sorted(args.scratch.glob(f"{sets}_*.tsv")):
        compare(tables)
    if "time" in args.parts:
        timing(contest, args.timed)


if __name__ == "__main__":
    main()
