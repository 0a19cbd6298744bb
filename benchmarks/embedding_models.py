"""What each language model adds, on a small part of a study's reference.

python benchmarks/embedding_models.py STUDY MODEL... [--proteins 3000] [--without TAXON...]

The part is drawn at random from the proteins of up to 400 residues. `stacked` is fitted to it with
no model and with each, and Fmax is that of its own trials which hide at least a whole species.
Homologs are scarcer in a part than in the whole, so every gain is larger here. It needs DIAMOND.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.model.labels import Labels
from genefunc.readers.inputs import read_inputs
from genefunc.readers.log import FileLog
from genefunc.readers.proteins.embedding import read_model
from genefunc.readers.proteins.hub import fetch_model
from genefunc.sequences.diamond import search
from genefunc.sequences.embedding.kept import embed_once
from genefunc.sequences.embedding.windows import PARTS
from genefunc.sequences.hiding import sample_of
from genefunc.sequences.kinship import SAME_SPECIES
from genefunc.sequences.reference import Proteins, Reference
from genefunc.sequences.search import HITS_PER_REFERENCE_PROTEIN
from genefunc.sequences.taxonomy import lineage
from genefunc.sequences.training import fit_model
from genefunc.study.files import File
from genefunc.study.load import load_study

LONGEST = 400


def part_of(study, size, without):
    whole = read_inputs(load_study(study)).sequences.reference
    table, rows = whole.proteins.loc[whole.labels.genes], whole.labels.annotations
    table = table[(table["sequence"].str.len() <= LONGEST) & ~table["taxon"].isin(without)]
    table = table.sample(size, random_state=0).sort_index()
    proteins = Proteins(table.index, table["sequence"].tolist(), table["taxon"].to_numpy())
    labels = Labels.of(table.index, whole.labels.ontology, rows[rows["gene"].isin(table.index)])
    return Reference(proteins, labels, {t: lineage(t) for t in set(proteins.taxa.tolist())})


def vectors_of(sequences, name, scratch):
    from genefunc.sequences.embedding.embedder import Embedder  # Late, as it needs the extra.

    folder = fetch_model(name, None, scratch, refresh=False, pin=False)
    model = read_model(FileLog("model", File(path=folder)))
    embedder = Embedder(folder)
    return embed_once(sequences, model.checksum, embedder.way, PARTS * model.width, embedder)


def fmax(outcomes):
    return outcomes.curves(1.0 * (outcomes.nearest < SAME_SPECIES))[0].max()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--proteins", type=int, default=3000)
    parser.add_argument("--without", type=int, nargs="+", default=[])
    args = parser.parse_args()
    reference = part_of(args.study, args.proteins, args.without)
    proteins, rows = reference.proteins, {}
    with tempfile.TemporaryDirectory() as scratch:
        sequences = proteins.sequences
        hits = search(sequences, sequences, HITS_PER_REFERENCE_PROTEIN, 1, Path(scratch))
        for name in [None, *args.models]:
            vectors = name and vectors_of(sequences, name, Path(scratch))
            embedded = replace(reference, proteins=replace(proteins, embeddings=vectors))
            model = fit_model(embedded, sample_of(proteins), hits)
            rows[name or "none"] = {a: fmax(own.usual.outcomes) for a, own in model.aspects.items()}
    table = pd.DataFrame(rows).T
    print(table.assign(mean=np.mean(table, axis=1)).round(3).to_string())


if __name__ == "__main__":
    main()
