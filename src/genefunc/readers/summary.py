"""What was read, in plain words."""

import textwrap
from collections.abc import Sequence

from genefunc.model.inputs import Source

_WIDTH = 100


def describe_sources(sources: Sequence[Source], brief: bool = False) -> str:
    """A paragraph for each file; if `brief`, a line for each, and its warnings."""
    lines = []
    margin = max((len(source.role) for source in sources), default=0)
    for source in sources:
        if brief:
            lines.append(f"{source.role:<{margin}}  {source.summary}")
        else:
            release = f"release {source.release}" if source.release else ""
            taken = ", ".join(filter(None, [source.format, release]))
            lines.append(f"{source.role}: {source.location}")
            lines += _wrapped(": ".join(filter(None, [taken, source.summary])), "  ")
            lines += [line for note in source.notes for line in _wrapped(note, "  - ")]
        lines += [line for text in source.warnings for line in _wrapped(f"Warning: {text}", "  ! ")]
        lines += [] if brief else [""]
    return "\n".join(lines).rstrip()


def _wrapped(text: str, bullet: str) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=bullet,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
