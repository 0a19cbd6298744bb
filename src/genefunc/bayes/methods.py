"""The methods of `HierarchicalCorrector`. Arrays are terms by genes, with NaN for no score."""

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from genefunc.bayes.blend import Blend
from genefunc.bayes.calibration import Calibration
from genefunc.bayes.evidence import OUTPUT_MODELS, Confusion, Gaussians
from genefunc.bayes.repairs import Repairs
from genefunc.bayes.whole import Direction, WholeNet

_SCORES_TO_BLEND = 2**22
_LEAST_SPREAD = 0.1
_LEAST_RATE = 1e-9


class Repaired:
    """Calibrates each term, and then applies one of the usual repairs."""

    def __init__(
        self, parents: sparse.csr_array, scores: np.ndarray, labels: np.ndarray, repair: str
    ) -> None:
        self.calibration = Calibration.fit(scores, labels)
        repairs = Repairs(parents)
        by_name = {"max": repairs.raised, "cap": repairs.capped, "isotonic": repairs.isotonic}
        self.repair = by_name[repair]

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        return self.calibration.log_odds(scores)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return self.repair(expit(self.log_odds(scores)))

    def labelling(self, scores: np.ndarray) -> np.ndarray:
        return self.probabilities(scores) > 0.5


class Blended(Repaired):
    """Moves calibrated log-odds towards the net's, as far as the held-out labels bear it out.

    The net takes related terms' errors to be independent. They seldom are, so its own marginals
    rank well but are far too sure.
    """

    def __init__(
        self,
        parents: sparse.csr_array,
        scores: np.ndarray,
        labels: np.ndarray,
        condition_on: Direction,
    ) -> None:
        super().__init__(parents, scores, labels, "isotonic")
        self.net = WholeNet(parents, labels, condition_on)
        count = max(1000, _SCORES_TO_BLEND // len(scores))
        sample = np.random.default_rng(0).permutation(scores.shape[1])[:count]
        own = self.calibration.log_odds(scores.take(sample, axis=1))
        labels = labels.take(sample, axis=1)
        rates = expit(own).mean(axis=1, keepdims=True, dtype=float)
        self.prior = logit(rates.clip(_LEAST_RATE, 1 - _LEAST_RATE)).astype(np.float32)
        self.net_prior = self.net.log_odds(np.zeros_like(self.prior))
        evidence = self._net_evidence(own)
        self.spread = evidence.std(axis=1, keepdims=True) + _LEAST_SPREAD
        self.blend = Blend.fit(own, self._changes(own, evidence), labels)

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        own = self.calibration.log_odds(scores)
        return self.blend.log_odds(own, self._changes(own, self._net_evidence(own)))

    def _net_evidence(self, own: np.ndarray) -> np.ndarray:
        return self.net.log_odds(own - self.prior) - self.net_prior

    def _changes(self, own: np.ndarray, evidence: np.ndarray) -> list[np.ndarray]:
        # A term with many descendants hears the same news many times, hence the scaled copy.
        return [own - self.prior, evidence, evidence / self.spread]


class PaperNet:
    """The net of Barutcuoglu et al. (2006). Whether a score is given is a binary output too."""

    def __init__(
        self,
        parents: sparse.csr_array,
        scores: np.ndarray,
        labels: np.ndarray,
        condition_on: Direction,
        outputs: str,
        threshold: float,
    ) -> None:
        self.net, self.threshold = WholeNet(parents, labels, condition_on), threshold
        self.models: list[tuple[Confusion, Gaussians | Confusion]] = []
        for row, known in zip(scores, labels, strict=True):
            given = ~np.isnan(row)
            used = given & (known >= 0)
            varies = used.any() and row[used].max() > row[used].min()
            used &= varies
            model = OUTPUT_MODELS[outputs].fit(row[used] - threshold, known[used])
            self.models.append((Confusion.fit(given, known), model))

    def log_ratios(self, scores: np.ndarray) -> np.ndarray:
        ratios = np.empty(scores.shape, np.float32)
        for found, row, (presence, model) in zip(ratios, scores, self.models, strict=True):
            given = ~np.isnan(row)
            found[:] = presence.log_ratio(given)
            found[given] += model.log_ratio(row[given] - self.threshold)
        return ratios

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return self.net.repairs.capped(expit(self.net.log_odds(self.log_ratios(scores))))

    def labelling(self, scores: np.ndarray) -> np.ndarray:
        return self.net.labelling(self.log_ratios(scores))
