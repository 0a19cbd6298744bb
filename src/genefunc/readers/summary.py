"""What was read, in plain words."""

import textwrap
from collections.abc import Sequence

from genefunc.model.inputs import Inputs, SequenceInputs, Source
from genefunc.readers.log import counted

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


def describe_terms(inputs: Inputs) -> str:
    """The genes to score and the terms to model."""
    training, tests = inputs.training_labels, inputs.genes["is_test"].sum()
    if inputs.sequences and not (inputs.datasets and len(inputs.terms)):
        return _describe_transfer(len(inputs.genes), inputs.sequences)
    sizes = training.sizes[inputs.terms]
    aspects = training.ontology.terms["aspect"][inputs.terms].value_counts().sort_index()
    return "\n".join(
        [
            f"To score: {counted(len(inputs.genes), 'gene')}, of which {tests:,} are held out. "
            f"Of the others, {training.annotated.sum():,} are annotated.",
            f"To model: {counted(len(sizes), 'term')} with {sizes.min():,} to {sizes.max():,} "
            "training genes.",
            *(f"  {count:>6,} {aspect}" for aspect, count in aspects.items()),
        ]
    )


def _describe_transfer(genes: int, sequences: SequenceInputs) -> str:
    labels = sequences.reference.labels
    aspects = labels.ontology.terms["aspect"].reindex(sequences.terms).value_counts().sort_index()
    return "\n".join(
        [
            f"To score: {counted(genes, 'gene')}, of which {len(sequences.proteins):,} have a "
            "protein.",
            f"To carry over: {counted(aspects.sum(), 'term')}, from "
            f"{counted(len(labels.genes), 'reference protein')}.",
            *(f"  {count:>6,} {aspect}" for aspect, count in aspects.items()),
        ]
    )


def _wrapped(text: str, bullet: str) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=bullet,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
