"""Our inference against pgmpy's, on a random sample of the nets of a finished run.

pgmpy answers one query a gene, for one term, on a few genes. We solve every term of the net for
every gene, so the ratio understates the gain.
"""

import argparse
import time

import numpy as np
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination

import genefunc
from genefunc.bayes.export import STATES, node_name, to_pgmpy
from genefunc.bayes.inference import posterior_odds
from genefunc.export.net import chosen_subgraphs
from genefunc.fitted.corrector import corrector_of


def pgmpy_probability(model, names, ratios, wanted):
    evidence = [
        TabularCPD(name, 2, [[1 / (1 + r)], [r / (1 + r)]], state_names={name: STATES})
        for name, r in zip(names, ratios.astype(float), strict=True)
    ]
    return VariableElimination(model).query([wanted], virtual_evidence=evidence).values[1]


def compare(corrector, term, subgraph, rng):
    """CPU-seconds a gene on each side, and the largest difference in probability."""
    net, ratios = corrector.net(subgraph), corrector.ratios(subgraph)
    posterior_odds(net, ratios[:, :1])
    started = time.process_time()
    odds = posterior_odds(net, ratios)[subgraph.terms.index(term)]
    ours = (time.process_time() - started) / len(odds)

    # Most genes score near zero, where any two methods agree.
    genes = [rng.integers(len(odds)), np.abs(np.log(odds)).argmin(), odds.argmax()]
    model, names = to_pgmpy(net, subgraph.terms), [node_name(name) for name in subgraph.terms]
    started = time.process_time()
    expected = [pgmpy_probability(model, names, ratios[:, g], node_name(term)) for g in genes]
    theirs = (time.process_time() - started) / len(genes)
    return ours, theirs, np.abs(odds[genes] / (1 + odds[genes]) - expected).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="results with hier_mb and hier_bfs")
    parser.add_argument("--nets", type=int, default=30, help="for each method")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    results, rng = genefunc.open_results(args.folder), np.random.default_rng(args.seed)
    corrector = corrector_of(results.table("svm"), results.training)
    for method in ("hier_mb", "hier_bfs"):
        nets = {
            t: net for t, net in chosen_subgraphs(results, method).items() if len(net.terms) > 1
        }
        terms = rng.permutation(list(nets))[: args.nets]
        ours, theirs, errors = np.array([compare(corrector, t, nets[t], rng) for t in terms]).T
        print(
            f"{method}: {len(terms)} nets of {np.mean([len(nets[t].terms) for t in terms]):.0f} "
            f"terms; a gene takes {1e6 * ours.mean():.2f} µs against {1e3 * theirs.mean():.0f} ms; "
            f"{theirs.sum() / ours.sum():,.0f} times (worst net {(theirs / ours).min():,.0f}); "
            f"largest difference {errors.max():.0e}"
        )


if __name__ == "__main__":
    main()
