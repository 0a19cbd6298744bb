"""ESM-2's layers on a CPU. Windows lie end to end, with no padding."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from genefunc.sequences.embedding import kernels
from genefunc.sequences.embedding.windows import LONGEST_WINDOW

TOKENS_AT_ONCE = 700
"""More would no longer fit in the processor's cache."""
ROTARY_BASE = 10_000


class CpuEncoder:
    """Gives each window's states after the layers at `depths`, as `transformers` would.

    With `in_bytes`, products are of 8-bit numbers. Each token has a scale of its own, so that a
    window's result does not depend on which others share its batch.
    """

    def __init__(self, model: Any, depths: Sequence[int], in_bytes: bool) -> None:
        self.depths, width = depths, model.config.hidden_size
        self.head = head = width // model.config.num_attention_heads
        tokens = torch.arange(model.config.vocab_size)[None]
        # One token is the mask, whose presence would change how the others are scaled.
        tokens[tokens == model.config.mask_token_id] = 0
        self.embeddings = model.embeddings(tokens, torch.ones_like(tokens))[0]
        self.layers = [_Layer(layer, head, in_bytes) for layer in model.encoder.layer]
        speeds = np.tile(ROTARY_BASE ** (-np.arange(0, head, 2) / head), 2 * width // head)
        angles = np.outer(np.arange(LONGEST_WINDOW + 2), speeds)
        self.turns = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def __call__(self, windows: Sequence[np.ndarray]) -> Iterator[tuple[int, list[torch.Tensor]]]:
        """Each window's position, and its tokens' states at each depth."""
        sizes = np.array([len(window) for window in windows])
        cuts = np.flatnonzero(np.diff(sizes.cumsum() // TOKENS_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(windows)), cuts):
            bounds = np.append(0, sizes[batch].cumsum())
            states = self._states(np.concatenate([windows[i] for i in batch]), bounds)
            for i, start, end in zip(batch, bounds, bounds[1:], strict=False):
                yield i, [states[depth][start:end] for depth in self.depths]

    def _states(self, tokens: np.ndarray, bounds: np.ndarray) -> dict[int, torch.Tensor]:
        state, states = self.embeddings[torch.from_numpy(tokens)], {}
        for depth, layer in enumerate(self.layers, start=1):
            projected = layer.project(layer.first_norm(state)).numpy()
            kernels.rotate(projected, bounds, *self.turns)
            attended = torch.from_numpy(kernels.attend(projected, bounds, self.head))
            state = layer.merge(attended).add_(state)
            state += layer.narrow(torch.ops.aten.gelu_(layer.widen(layer.second_norm(state))))
            if depth in self.depths:
                states[depth] = state
        return states


class _Layer:
    def __init__(self, layer: Any, head: int, in_bytes: bool) -> None:
        linear, own = _in_bytes if in_bytes else _in_floats, layer.attention.self
        # The columns that turn together become neighbours, which changes no product of Q and K.
        paired = torch.arange(len(own.query.bias)).view(-1, 2, head // 2).mT.flatten()
        self.project = linear(
            torch.cat([own.query.weight[paired], own.key.weight[paired], own.value.weight]),
            torch.cat([own.query.bias[paired], own.key.bias[paired], own.value.bias]),
        )
        self.merge, self.widen, self.narrow = (
            linear(part.dense.weight, part.dense.bias)
            for part in (layer.attention.output, layer.intermediate, layer.output)
        )
        self.first_norm, self.second_norm = layer.attention.LayerNorm, layer.LayerNorm


def _in_floats(weight: torch.Tensor, bias: torch.Tensor) -> Callable[..., torch.Tensor]:
    return partial(torch.nn.functional.linear, weight=weight, bias=bias)


def _in_bytes(weight: torch.Tensor, bias: torch.Tensor) -> Callable[..., torch.Tensor]:
    rounded, column_steps = kernels.to_bytes(weight.numpy())
    columns = torch.from_numpy(rounded).T.contiguous()

    def linear(rows: torch.Tensor) -> torch.Tensor:
        rounded, steps = kernels.to_bytes(rows.numpy())
        products = torch._int_mm(torch.from_numpy(rounded), columns).numpy()
        return torch.from_numpy(kernels.from_products(products, steps, column_steps, bias.numpy()))

    return linear
