"""From sequences to vectors, with an ESM-2 model in a folder. `windows.py` says what they are."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from genefunc.errors import GenefuncError
from genefunc.sequences.embedding.arithmetic import fastest_way
from genefunc.sequences.embedding.cpu import CpuEncoder
from genefunc.sequences.embedding.windows import FIRST_RESIDUES, PARTS, depths_of, windows_of

PADDED_TOKENS_AT_ONCE = 16_384


class Embedder:
    """`way` is "cuda", or on a CPU "bytes", "floats" or "padded", which is the GPU's code.

    By default it is the fastest that this machine has.
    """

    def __init__(self, folder: Path, way: str | None = None, threads: int = 1) -> None:
        self.way = way = way or fastest_way()
        # Each thread takes proteins of its own, which scales better than sharing each product.
        self.threads = 1 if way == "cuda" else threads
        torch.set_num_threads(1)
        model, depths = _load(folder)
        self.width = model.config.hidden_size
        self.encoder = (
            CpuEncoder(model, depths, in_bytes=way == "bytes")
            if way in ("bytes", "floats")
            else PaddedEncoder(model.to("cuda" if way == "cuda" else "cpu"), depths)
        )
        words = (folder / "vocab.txt").read_text().split()
        self.start, self.end = words.index("<cls>"), words.index("<eos>")
        self.tokens = np.array(
            [words.index(chr(code) if chr(code) in words else "<unk>") for code in range(256)]
        )

    def __call__(self, sequences: Sequence[str]) -> np.ndarray:
        """A row for each sequence, none of which may be empty."""
        firsts = range(0, len(sequences), size := -(-len(sequences) // self.threads))
        parts = [sequences[first : first + size] for first in firsts]
        if len(parts) == 1:
            return self._embed(sequences)
        with ThreadPoolExecutor(len(parts)) as pool:
            return np.vstack(list(pool.map(self._embed, parts)))

    def _embed(self, sequences: Sequence[str]) -> np.ndarray:
        cut = [windows_of(self.tokens[np.frombuffer(s.encode(), np.uint8)]) for s in sequences]
        windows = [np.r_[self.start, window, self.end] for own in cut for window in own]
        pooled = np.empty((len(windows), PARTS, self.width), np.float32)
        for number, states in self.encoder(windows):
            early, middle, late = (state[1:-1].float() for state in states)
            parts = early.sum(0), early[:FIRST_RESIDUES].mean(0), middle.amax(0), late.sum(0)
            pooled[number] = torch.stack(parts).cpu().numpy()
        firsts = np.cumsum([0, *map(len, cut)])[:-1]
        means = np.add.reduceat(pooled, firsts) / np.array([[[len(s)]] for s in sequences], "f4")
        maxima = np.maximum.reduceat(pooled[:, 2], firsts)
        return np.hstack([means[:, 0], pooled[firsts, 1], maxima, means[:, 3]])


class PaddedEncoder:
    """The model as `transformers` runs it, on batches of windows of like length."""

    def __init__(self, model: Any, depths: Sequence[int]) -> None:
        self.model, self.depths = model, depths

    def __call__(self, windows: Sequence[np.ndarray]) -> Iterator[tuple[int, list[torch.Tensor]]]:
        """Each window's position, and its tokens' states at each depth."""
        device, padding = self.model.device, self.model.config.pad_token_id
        halved = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        waiting = sorted(range(len(windows)), key=lambda i: -len(windows[i]))
        while waiting:
            count = PADDED_TOKENS_AT_ONCE // len(windows[waiting[0]])
            batch, waiting = waiting[:count], waiting[count:]
            tokens = torch.nn.utils.rnn.pad_sequence(
                [torch.from_numpy(windows[i]) for i in batch], True, padding
            ).to(device)
            with torch.autocast(device.type, torch.bfloat16, enabled=halved):
                found = self.model(tokens, tokens != padding, output_hidden_states=True)
            for row, i in enumerate(batch):
                yield i, [found.hidden_states[d][row, : len(windows[i])] for d in self.depths]


def _load(folder: Path) -> tuple[Any, list[int]]:
    """The model without the layers that no part of a vector needs, and the depths that do."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, found = transformers.EsmModel.from_pretrained(
            folder, add_pooling_layer=False, output_loading_info=True
        )
    # Each form of the weights has a reader with errors of its own.
    except Exception as error:
        raise GenefuncError(f"The language model's files cannot be loaded: {error}") from error
    # It would fill what is missing with random numbers.
    if lacking := sorted(
        key for key in found["missing_keys"] if key.endswith(".weight") and "contact" not in key
    ):
        raise GenefuncError(f"The language model's weights lack {lacking[0]}.")
    depths = depths_of(model.config.num_hidden_layers)
    model.encoder.layer = model.encoder.layer[: depths[-1]]
    model.encoder.emb_layer_norm_after = torch.nn.Identity()
    return model.float().eval().requires_grad_(False), depths
