"""Which numbers a language model multiplies on this machine. Each way gives vectors of its own."""

import torch


def multiplies_bytes() -> bool:
    """Whether bytes are multiplied faster than floats, which takes AVX-512 VNNI."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_vnni_supported()


def fastest_way() -> str:
    return "cuda" if torch.cuda.is_available() else "bytes" if multiplies_bytes() else "floats"
