"""The `stacked` model of a study with no labels of its own, and its predictions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from genefunc.learners.calibration import Calibration
from genefunc.learners.stacked.combiner import Combiner
from genefunc.sequences.components import Batch, Components
from genefunc.sequences.composition import describe
from genefunc.sequences.constraints import Constraints
from genefunc.sequences.embedding.space import Space
from genefunc.sequences.exclusions import Exclusions
from genefunc.sequences.homologs import Hits
from genefunc.sequences.implied import Implications
from genefunc.sequences.kinship import SAME_SPECIES, ReferenceView
from genefunc.sequences.outcomes import Outcomes
from genefunc.sequences.pairs import at_least, consistent, valued, widened
from genefunc.sequences.reference import Aspect, Lineage, Proteins, Reference

LEAST_PROBABILITY = 0.01
OWN_RECORD = 0.99
"""The probability of what the reference says of the very protein, in the very species."""
BEYOND_THE_TRIALS, IN_ANOTHER_DOMAIN = 0.6, 1.5
"""What is taken off the log-odds where the reference is too narrow for a trial at that distance."""
PROTEINS_PER_BATCH = 256
_PAIRS_IN_CACHE = 4096


@dataclass(frozen=True)
class Stack:
    """From the components to calibrated log-odds, and how that fared on the hidden species."""

    combiners: list[Combiner]
    calibration: Calibration
    outcomes: Outcomes

    def __call__(self, found: Components, nearest: int) -> np.ndarray:
        """The calibrated log-odds of each pair."""
        scores = self.calibration(log_odds(self.combiners, found))
        if not self.outcomes.reach(nearest):
            scores -= BEYOND_THE_TRIALS if nearest else IN_ANOTHER_DOMAIN
        return scores

    def arrays(self) -> dict[str, np.ndarray]:
        layers = zip(*(combiner.layers for combiner in self.combiners), strict=True)
        return {
            **{f"layers.{depth}": np.array(layer) for depth, layer in enumerate(layers)},
            **{f"outcomes.{name}": a for name, a in vars(self.outcomes).items()},
            "calibration": self.calibration.parameters,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Stack":
        layers = [layer for _, layer in sorted(_under("layers", arrays).items())]
        return cls(
            [Combiner(list(own)) for own in zip(*layers, strict=True)],
            Calibration(arrays["calibration"]),
            Outcomes(**_under("outcomes", arrays)),
        )


@dataclass(frozen=True)
class AspectModel:
    """What was learned for one aspect.

    Attributes
    ----------
    little_studied
        Calibrated and judged on proteins with few annotations. It serves a species that the
        reference holds, where only the proteins that have been passed over are left to predict.
    """

    implications: Implications
    usual: Stack
    little_studied: Stack

    def stack(self, nearest: int) -> Stack:
        return self.little_studied if nearest == SAME_SPECIES else self.usual

    def arrays(self) -> dict[str, np.ndarray]:
        parts = {
            "implications": vars(self.implications),
            "usual": self.usual.arrays(),
            "little_studied": self.little_studied.arrays(),
        }
        return {f"{part}.{name}": a for part, own in parts.items() for name, a in own.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "AspectModel":
        stacks = (Stack.from_arrays(_under(name, arrays)) for name in ("usual", "little_studied"))
        return cls(Implications(**_under("implications", arrays)), *stacks)


def log_odds(combiners: list[Combiner], found: Components) -> np.ndarray:
    """The guesses, with the mean of the combiners' corrections."""
    result = found.guesses.copy()
    for start in range(0, len(result), _PAIRS_IN_CACHE):
        part = slice(start, start + _PAIRS_IN_CACHE)
        inputs = found.inputs[:, part].astype(np.float32)
        result[part] += sum(combiner(inputs) for combiner in combiners) / len(combiners)
    return result


def probabilities(
    pairs: sparse.csr_array, log_odds: np.ndarray, aspect: Aspect
) -> sparse.csr_array:
    """No term's exceeds a parent's, and the least likely pairs are left out."""
    repaired = consistent(valued(pairs, expit(log_odds)), aspect.ontology)
    return at_least(valued(pairs, repaired), LEAST_PROBABILITY)


@dataclass(frozen=True)
class Model:
    """All that `training.fit_model` learns. It serves only the reference that it was fitted to.

    Attributes
    ----------
    projection
        From what `composition.describe` gives to vectors.
    vectors
        Those of the reference's proteins.
    aspects
        By name.
    space
        That of the language model, if one is used. The proteins to predict then need its vectors.
    """

    projection: np.ndarray
    vectors: np.ndarray
    aspects: dict[str, AspectModel]
    space: Space | None = None

    def predict(
        self,
        reference: Reference,
        proteins: Proteins,
        hits: pd.DataFrame,
        lineages: Mapping[int, Lineage],
        constraints: Constraints | None = None,
    ) -> sparse.csr_array:
        """Proteins by the terms of the reference's ontology, whose roots are left empty.

        A probability is that of the protein being given the term, once its aspect is studied.
        """
        ontology = reference.labels.ontology
        exclusions = Exclusions(ontology, constraints, reference)
        ordered = Hits.of(hits, len(proteins))
        rows, parts = [np.zeros(0, int)], [sparse.csr_array((0, len(ontology.ids)), dtype="f4")]
        for taxon, members in pd.Series(proteins.taxa).groupby(proteins.taxa).indices.items():
            lineage = lineages.get(taxon, {})
            view, possible = ReferenceView.of(reference, taxon, lineage), ~exclusions(lineage)
            for chosen in np.array_split(members, -(-len(members) // PROTEINS_PER_BATCH)):
                vectors = describe(proteins.take(chosen).sequences) @ self.projection
                batch = Batch.of(view, ordered.of_proteins(chosen), vectors, self.vectors)
                if self.space:
                    assert proteins.embeddings is not None
                    batch = batch.placed(self.space, self.space.place(proteins.embeddings[chosen]))
                by_aspect = list(self._predict(batch, possible))
                rows.append(chosen)
                parts.append(widened(by_aspect, reference.aspects, len(ontology.ids)))
        table = sparse.vstack(parts, format="csr")[np.argsort(np.concatenate(rows))]
        table.sort_indices()
        return table

    def _predict(self, batch: Batch, possible: np.ndarray) -> Iterator[sparse.csr_array]:
        for number, aspect in enumerate(batch.view.reference.aspects):
            model = self.aspects[aspect.name]
            found = Components.of(batch, number, model.implications)
            scores = model.stack(batch.view.nearest)(found, batch.view.nearest)
            scores[~possible[aspect.terms][found.pairs.indices]] = -np.inf
            recorded = (batch.copies @ aspect.held).sign().multiply(possible[aspect.terms])
            yield probabilities(found.pairs, scores, aspect).maximum(OWN_RECORD * recorded)

    def arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays by name, as `np.savez` takes them."""
        arrays = {"projection": self.projection, "vectors": self.vectors}
        for number, model in enumerate(self.aspects.values()):
            arrays |= {f"{number}.{name}": array for name, array in model.arrays().items()}
        if self.space:
            arrays |= {f"space.{name}": array for name, array in self.space.arrays().items()}
        return arrays | {"aspects": np.array(list(self.aspects), str)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Model":
        aspects = {
            str(name): AspectModel.from_arrays(_under(str(number), arrays))
            for number, name in enumerate(arrays["aspects"])
        }
        stored = _under("space", arrays)
        space = Space.from_arrays(stored, list(aspects)) if stored else None
        return cls(arrays["projection"], arrays["vectors"], aspects, space)


def _under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    names = (name for name in arrays if name.startswith(f"{prefix}."))
    return {name.partition(".")[2]: arrays[name] for name in names}
