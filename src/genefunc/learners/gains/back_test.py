"""Learn from the past: cut all annotations at one date, and predict what each gene gained next.

Were each gene cut at a date of its own, the rest of a complex, annotated from the same paper,
would vote for it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.learners.calibration import Calibration
from genefunc.learners.gains.history import CUT_YEARS, History
from genefunc.learners.gains.inputs import AS_NEW, BEST_VOTE, LOG_PRIOR, PAIR_INPUTS, NetInputs
from genefunc.learners.gains.model import capped
from genefunc.learners.gains.nets import Nets, guess
from genefunc.learners.stacked.combiner import Examples
from genefunc.learners.stacked.model import Stacked
from genefunc.learners.threads import Each

WINDOWS = (0.5, *CUT_YEARS)
"""The years after a cut for which gains are counted."""
PRACTICE_YEARS = 2.5
MOST_GENES, MOST_PAIRS = 2000, 2 * 10**7
"""Of one cut."""
MOST_POSITIVES = 25_000
NEGATIVES = 6
SMALL_TERM = 10
USUAL_GAINS = 10
"""Added to a term's gains and to those expected of it, so that a few make no campaign."""
CELLS_PER_UNIT, LOWEST, HIGHEST = 10, -16, 6
"""The histogram of log-odds."""
NO_TALLY = pd.DataFrame(
    dict.fromkeys(["years", "annotated", "aspect", "score", "cut", "pairs", "gained"], np.zeros(0))
)


@dataclass(frozen=True)
class Cut:
    """Some of the genes that gained a term after a date, and what was known of them then.

    Attributes
    ----------
    years
        How long ago that was.
    first_gains
        For each of the `genes`, the years until its first new term.
    as_new, waits
        Modelled terms by `genes`: the log-odds, and the years until the gain. A pair that was
        known, or whose term was too small, waits -1. One that never came waits for ever.
    """

    years: float
    inputs: NetInputs
    genes: np.ndarray
    first_gains: np.ndarray
    as_new: np.ndarray
    waits: np.ndarray

    @classmethod
    def of(cls, model: Stacked, history: History, years: float, fewest: int, each: Each) -> "Cut":
        modelled, first_gains = model.modelled, history.first_gains(years)
        inputs = NetInputs(history.before(years), modelled, model.roles.folds)
        shuffled = model.roles.shuffled_voters()
        genes = shuffled[np.isfinite(first_gains[shuffled])]
        genes = np.sort(genes[: min(MOST_GENES, MOST_PAIRS // len(modelled))])

        gains = history.gains(years)
        places = pd.Index(modelled).get_indexer(gains["term"])
        columns = pd.Index(genes).get_indexer(gains["gene"])
        kept = (places >= 0) & (columns >= 0)
        waits = np.full((len(modelled), len(genes)), np.inf, np.float16)
        waits[places[kept], columns[kept]] = gains["wait"][kept]
        waits[inputs.terms.labels[genes][:, modelled].T.nonzero()] = -1
        # A term that is modelled today but was smaller then is sure to have gained genes.
        waits[inputs.terms.sizes[modelled] < fewest] = -1
        as_new = model.under(inputs.history.labels).table(genes, each)
        return cls(years, inputs, genes, first_gains[genes], as_new, waits)

    def campaigns(self) -> np.ndarray:
        """For each term, the logarithm of how much more it was gained than the data foretold.

        Curators take up a term and drop it again, but the nets would expect that to go on.
        """
        gains = _is_gained(self.waits).sum(axis=1)
        expected = (expit(guess(self.as_new)) * (self.waits >= 0)).sum(axis=1, dtype=float)
        expected *= gains.sum() / max(expected.sum(), 1e-9)
        return np.log((gains + USUAL_GAINS) / (expected + USUAL_GAINS), dtype=np.float32).clip(0)

    def examples(self, seed: int, each: Each = map) -> Examples:
        """The gains, and other pairs the more often the more they resemble gains.

        The offsets also allow for how much the cut's genes gained, and for `campaigns`. So the nets
        learn only which gene gained which term.
        """
        gained = _is_gained(self.waits)
        per_gene = (gained.sum() + 1) / (len(self.genes) + 1)
        density = np.float32(per_gene / len(gained))
        kept_share, campaigns = min(MOST_POSITIVES / max(gained.sum(), 1), 1), self.campaigns()

        def draw(places: np.ndarray, tile: np.ndarray) -> Examples:
            random, tile = np.random.default_rng([seed, places[0]]), tile[..., : len(places)]
            prior, labels = np.exp(tile[LOG_PRIOR]), gained[:, places]
            likeness = 1 / (1 + np.exp(-tile[AS_NEW])) + prior
            likeness += 0.1 * prior * np.exp(tile[BEST_VOTE])
            chances = np.minimum(NEGATIVES * density * (1 + 2 * likeness / likeness.mean()) / 3, 1)
            drawn = random.random(labels.shape, np.float32) < kept_share * np.fmax(chances, labels)
            pairs = np.nonzero(drawn & (self.waits[:, places] >= 0))
            inputs = np.ascontiguousarray(tile[:, pairs[0], pairs[1]].T)
            offsets = np.log(per_gene / 10 / chances[pairs], dtype=np.float32) + campaigns[pairs[0]]
            folds, weights = self.inputs.folds[self.genes[places[pairs[1]]]], np.ones(len(inputs))
            sizes = self.inputs.terms.sizes[self.inputs.modelled[pairs[0]]]
            weights[sizes > SMALL_TERM] = 0
            found = labels[pairs].astype(np.float32)
            return Examples(inputs, found, offsets, weights, guess(inputs[:, AS_NEW]), folds)

        return Examples.joined(
            list(self.inputs.over_tiles(draw, self.genes, self.as_new, each=each))
        )

    def tally(self, nets: Nets, each: Each = map) -> pd.DataFrame:
        """The `pairs` that got each `score` from the nets, and how many were `gained`.

        There are rows for each window of `years`, for `annotated` genes and others, and for each
        `aspect`. A window counts only the genes that gained something within it.
        """
        inputs, windows = self.inputs, [years for years in WINDOWS if years <= self.years]
        aspects, names = pd.factorize(
            inputs.history.labels.ontology.terms["aspect"].iloc[inputs.modelled], sort=True
        )
        cells = (HIGHEST - LOWEST) * CELLS_PER_UNIT + 1
        shape = len(windows), 2, len(names), cells

        def count(places: np.ndarray, tile: np.ndarray) -> np.ndarray:
            genes, waits = self.genes[places], self.waits[:, places].astype(np.float32)
            scores = capped(inputs, nets(tile, inputs.folds[genes[0]]))[:, : len(places)]
            cell = np.rint((scores.clip(LOWEST, HIGHEST) - LOWEST) * CELLS_PER_UNIT).astype(int)
            cell += cells * (aspects[:, None] + len(names) * inputs.terms.annotated[genes])
            first = np.searchsorted(windows, self.first_gains[places])
            came = np.nonzero(_is_gained(waits))
            size = int(np.prod(shape[1:]))
            pairs = (cell + size * first)[waits >= 0]
            gained = cell[came] + size * np.maximum(
                np.searchsorted(windows, waits[came]), first[came[1]]
            )
            return np.array(
                [np.bincount(c, minlength=size * len(windows)) for c in (pairs, gained)]
            )

        counts = np.sum(list(inputs.over_tiles(count, self.genes, self.as_new, each=each)), axis=0)
        pairs, gained = counts.reshape(2, *shape).cumsum(axis=1).reshape(2, -1)
        scores = LOWEST + np.arange(cells) / CELLS_PER_UNIT
        index = pd.MultiIndex.from_product(
            [windows, [False, True], names, scores], names=["years", "annotated", "aspect", "score"]
        )
        found = pd.DataFrame({"cut": self.years, "pairs": pairs, "gained": gained}, index)
        return found[pairs > 0].reset_index()


def _is_gained(waits: np.ndarray) -> np.ndarray:
    return (waits >= 0) & np.isfinite(waits)


def back_test(
    model: Stacked, history: History, fewest: int, each: Each = map
) -> tuple[Nets, Calibration, pd.DataFrame]:
    """The nets, the map for small terms, and the tally of all cuts.

    `fewest` is the number of genes that a term needs to be modelled.
    """
    seed = model.roles.seed
    cuts = [Cut.of(model, history, years, fewest, each) for years in history.cuts]
    cuts = [cut for cut in cuts if len(cut.genes)]
    practice = []
    if history.basis == "dates" and PRACTICE_YEARS in (shuffled := history.shuffled(seed)).cuts:
        # More examples, from labels nearly as full as today's. They teach, but do not calibrate.
        practice.append(Cut.of(model, shuffled, PRACTICE_YEARS, fewest, each))
    today = NetInputs(history, model.modelled, model.roles.folds)
    width, none = PAIR_INPUTS + len(today.about_terms), np.zeros(0, np.float32)
    empty = Examples(np.zeros((0, width), np.float32), none, none, none, none, none)
    examples = Examples.joined([empty, *(cut.examples(seed, each) for cut in cuts + practice)])
    nets = Nets.fit(examples, seed, each)
    small = examples.weights > 0
    of_small_terms = Calibration.fit(
        examples.guesses[small], examples.labels[small], offsets=examples.offsets[small]
    )
    tallies = [cut.tally(nets, each) for cut in cuts]
    return nets, of_small_terms, pd.concat(tallies or [NO_TALLY], ignore_index=True)
