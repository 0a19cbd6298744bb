"""Residues per CPU-second of a language model on one thread, against a plain `transformers` loop.

python benchmarks/embedding_speed.py PROTEINS.fasta [--model NAME_OR_FOLDER] [--proteins 60]

The plain loop takes one protein at a time, in windows of the 1,022 residues that the model was
trained on, and averages the last layer. An error is the root mean square difference from the
vectors in floats, as a share of their spread among the proteins.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from timing import timed

from genefunc.readers.log import FileLog
from genefunc.readers.proteins.fasta import read_fasta
from genefunc.readers.proteins.hub import fetch_model
from genefunc.readers.proteins.language_model import SMALLEST
from genefunc.study.files import File

WINDOW = 1022


def plain_loop(folder, dtype):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModel.from_pretrained(folder, add_pooling_layer=False).to(dtype)

    @torch.inference_mode()
    def embed(sequence):
        windows = [sequence[at : at + WINDOW] for at in range(0, len(sequence), WINDOW)]
        states = [model(**tokenizer(window, return_tensors="pt"))[0][0, 1:-1] for window in windows]
        return torch.cat(states).float().mean(0).numpy()

    return lambda sequences: np.array([embed(sequence) for sequence in sequences])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fasta")
    parser.add_argument("--model", default=SMALLEST)
    parser.add_argument("--proteins", type=int, default=60)
    args = parser.parse_args()
    # Late, so that --help works without the extra `embeddings`.
    import torch

    from genefunc.sequences.embedding.arithmetic import multiplies_bytes
    from genefunc.sequences.embedding.embedder import Embedder

    if not (folder := Path(args.model)).is_dir():
        with tempfile.TemporaryDirectory() as pins:
            folder = fetch_model(args.model, None, Path(pins), refresh=False, pin=False)
    file = File(path=args.fasta)
    records = read_fasta(file, FileLog("proteins", file))
    sequences = records["sequence"].sample(args.proteins, random_state=0).tolist()
    own = ["floats", *["bytes"] * multiplies_bytes(), *["cuda"] * torch.cuda.is_available()]
    ways = {f"genefunc, {way}": Embedder(folder, way) for way in own}
    plain = {f"plain, {d}": plain_loop(folder, d) for d in (torch.float32, torch.bfloat16)}
    speeds, vectors = {}, {}
    for name, embed in (plain | ways).items():
        embed(sequences[:1])
        vectors[name], seconds = timed(embed, sequences)
        speeds[name] = sum(map(len, sequences)) / seconds
        line = (
            f"{name:<24}{speeds[name]:>10,.0f}{speeds[name] / next(iter(speeds.values())):>7.1f}x"
        )
        if name in ways:
            exact = vectors["genefunc, floats"]
            error = np.sqrt(np.square(vectors[name] - exact).mean() / exact.var(axis=0).mean())
            line += f"   error {error:.3f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
