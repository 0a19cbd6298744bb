"""Write the generated inputs of breadth.py: a study around a file of each format, and a genome.

It runs as a process of its own, or its memory would count towards every command's.
"""

import argparse
import gzip
import json
from pathlib import Path

import breadth_formats as formats
import h5py
import numpy as np
from breadth_formats import RNG, Genome, Rows
from breadth_inputs import write_study

from genefunc.paths import RESOURCES

GENES = {"small": 1_000, "large": 25_000}
PROTEINS = {"small": 400, "large": 10_000}
EMBEDDED_PROTEINS = {"small": 100, "large": 1_000}
SAMPLES, WIDTH = 12, 1024
BUNDLED = RESOURCES / "proteome"
NAMES = {
    "go": str(BUNDLED / "go.obo.gz"),
    "reference": str(BUNDLED / "reference.faa.gz"),
    "labels": str(BUNDLED / "reference.tsv.gz"),
}
FILES = {
    "genes": {"GFF3": formats.gff3, "GTF": formats.gtf, "GPI": formats.gpi},
    "annotations": {
        "GPAD": formats.gpad,
        "UniProt": formats.uniprot,
        "eggNOG-mapper": formats.eggnog,
        "InterProScan": formats.interproscan,
        "PANNZER": formats.pannzer,
        "Trinotate": formats.trinotate,
    },
    "sets": {"HMMER": formats.hmmer, "OrthoFinder": formats.orthofinder},
    "network": {"BLAST": formats.blast, "MITAB": formats.mitab},
    "matrix": {"featureCounts": formats.feature_counts},
}


def write_rows(path: Path, rows: Rows) -> str:
    with path.open("w") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
    return path.name


def write_vectors(path: Path, names: list[str], vectors: np.ndarray) -> str:
    """An array for each protein, as UniProt publishes them."""
    with h5py.File(path, "w") as file:
        for name, vector in zip(names, vectors.astype(np.float16), strict=True):
            file[name] = vector
    return path.name


def write_readers(folder: Path, size: int) -> None:
    lines = gzip.decompress(Path(NAMES["go"]).read_bytes()).decode().splitlines()
    genome = Genome(size, [line[4:] for line in lines if line.startswith("id: ")][::4])
    few = genome.genes[:1000]
    plain = {
        "genes": [["gene"], *([gene] for gene in genome.genes)],
        "annotations": [["gene", "term"], *([gene, genome.terms[gene][0]] for gene in few)],
        "sets": [["gene", "set"], *([gene, f"set{n % 50}"] for n, gene in enumerate(few))],
    }
    paths = {name: write_rows(folder / f"{name}.tsv", rows) for name, rows in plain.items()}
    base = {"datasets": {"data": {"kind": "sets", "path": paths.pop("sets")}}, **paths}

    def study(name: str, role: str, path: str, **keys: object) -> None:
        dataset = {"datasets": {"data": {"kind": role, "path": path, **keys}}}
        own = {role: path} if role in base else dataset
        write_study(folder / f"{name}.yaml", base | {"ontology": NAMES["go"]} | own)

    for role, writers in FILES.items():
        for name, rows_of in writers.items():
            study(name, role, write_rows(folder / f"{name}.txt", rows_of(genome)))
    first, *others = (
        write_rows(folder / f"{n}.sf", formats.salmon(genome)) for n in range(SAMPLES)
    )
    study("Salmon", "matrix", first, plus=others)
    vectors = RNG.normal(size=(size, WIDTH))
    study("HDF5", "matrix", write_vectors(folder / "genes.h5", genome.genes, vectors))


def write_genome(folder: Path, size: str) -> None:
    """Mutated copies of the bundled reference's proteins. Every third is shuffled, and so new."""
    entries = gzip.decompress(Path(NAMES["reference"]).read_bytes()).decode().splitlines()
    known = [header[1:].split()[0] for header in entries[::2]]
    sources, proteins = RNG.integers(len(known), size=PROTEINS[size]), []
    for number, source in enumerate(sources):
        letters = np.array(list(entries[2 * source + 1]))
        changed = RNG.random(len(letters)) < (0.3 if number % 3 else 1)
        letters[changed] = RNG.permutation(letters[changed])
        proteins.append(f">p{number}\n{''.join(letters)}\n")
    (folder / "genome.faa").write_text("".join(proteins))
    (folder / "sample.faa").write_text("".join(proteins[: EMBEDDED_PROTEINS[size]]))

    vectors = RNG.normal(size=(len(known), WIDTH))
    own = vectors[sources] + RNG.normal(size=(len(sources), WIDTH))
    study = {"proteins": "genome.faa", "taxon": 9606, "ontology": NAMES["go"], "search": "embedded"}
    study["references"] = {"six": {"proteins": NAMES["reference"], "annotations": NAMES["labels"]}}
    study["embedding"] = {
        "proteins": write_vectors(folder / "genome.h5", [f"p{n}" for n in range(len(own))], own),
        "references": [write_vectors(folder / "reference.h5", known, vectors)],
    }
    write_study(folder / "vectors.yaml", study)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("size", choices=list(GENES))
    args = parser.parse_args()
    write_readers(args.folder, GENES[args.size])
    write_genome(args.folder, args.size)
    (args.folder / "names.json").write_text(json.dumps(NAMES))
