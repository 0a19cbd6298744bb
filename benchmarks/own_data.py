"""What a genome's own datasets add to its homologs, as they are and with their genes shuffled.

python benchmarks/own_data.py RESULTS OBO TRUTH DATASET [DATASET ...]

RESULTS is of any study with references that leave out its species. Its annotations, if it has any,
play no part. TRUTH has the columns `gene` and `term`; rows of other genes are passed over.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from proteins import measure, pairs_of
from scipy import sparse

import genefunc
from genefunc.fitted.views import read_views
from genefunc.model.labels import Labels
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog
from genefunc.readers.terms.obo import read_ontology
from genefunc.sequences.own_data.blend import Genome, blend
from genefunc.sequences.own_data.datasets import DatasetVotes
from genefunc.sequences.stored import read_hits
from genefunc.store.plan import Plan
from genefunc.store.scores import ScoreTable
from genefunc.study.sources import OntologyFile


def genome_of(results):
    jobs = Plan.load(results.folder).jobs.values()
    table = ScoreTable([results.folder / job.output for job in jobs if job.rule == "carry_over"])
    ontology = results.reference.ontology.among(table.terms)
    carried = table.sparse_scores(ontology.ids)
    hits = read_hits(results.folder / folder for folder in results.parts["hits"])
    none = sparse.csr_array(carried.shape, dtype=bool)
    return Genome(table.genes, ontology, carried, hits, none)


def read_truth(path, results, vocabulary):
    rows, genes = pd.read_csv(path, sep="\t", dtype=str), results.genes.index
    codes, written = pd.factorize(rows["gene"])
    found = Names(genes, results.read("names", "names")).look_up(written)[0][codes]
    rows = rows[found >= 0].assign(gene=genes[found[found >= 0]], evidence="", date=pd.NaT)
    rows["term"] = rows["term"].map(vocabulary.live)
    return Labels.of(genes, vocabulary.ontology, rows[rows["term"].isin(vocabulary.ontology.ids)])


def shuffled(views, random):
    order = random.permutation(views[0].rows.shape[0])
    return [replace(view, rows=view.rows[order]) for view in views]


def compare(results, obo, truth, names):
    file = OntologyFile(path=obo)
    vocabulary = read_ontology(file, FileLog("ontology", file))
    genome, truth = genome_of(results), read_truth(truth, results, vocabulary)
    real = {name: read_views(results.folder / results.parts["views"][name]) for name in names}
    random, ontology = np.random.default_rng(0), vocabulary.ontology
    mixed = {name: shuffled(views, random) for name, views in real.items()}
    ones = np.ones(len(ontology.ids))
    orphans = truth.hiding(genome.genes[genome.hits["query"].unique()])
    for title, views in {"homologs": None, "with the data": real, "shuffled": mixed}.items():
        scores = blend(genome, [DatasetVotes(genome, views)])[0] if views else genome.carried
        pairs = pairs_of(scores, genome.genes, genome.ontology.ids)
        table, calibration = measure(pairs, truth, ontology, ones)
        table["no_homolog"] = measure(pairs, orphans, ontology, ones)[0]["fmax"]
        print(title, table.drop(columns="weighted").round(4), calibration.round(3), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in "results", "ontology", "truth":
        parser.add_argument(argument)
    parser.add_argument("datasets", nargs="+")
    given = parser.parse_args()
    compare(genefunc.open_results(given.results), given.ontology, given.truth, given.datasets)
