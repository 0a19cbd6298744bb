"""Predict Gene Ontology functions for every gene of a genome from mixed data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from genefunc.compiling import provide_cache
from genefunc.version import __version__ as __version__

if TYPE_CHECKING:
    from genefunc.bayes.estimator import HierarchicalCorrector as HierarchicalCorrector
    from genefunc.enzyme.build import build_enzyme_model as build_enzyme_model
    from genefunc.enzyme.model import open_enzyme_model as open_enzyme_model
    from genefunc.enzyme.proteins import classify_proteins as classify_proteins
    from genefunc.export.net import bayes_net as bayes_net
    from genefunc.gene_lists.predictor import ListPredictor as ListPredictor
    from genefunc.gene_lists.predictor import predict as predict
    from genefunc.learners.rules.classifier import RuleClassifier as RuleClassifier
    from genefunc.report.answers import open_answers as open_answers
    from genefunc.results import open_results as open_results

provide_cache()

# Loaded on first use, so that the command line and each job start quickly.
_HOMES = {
    "HierarchicalCorrector": "genefunc.bayes.estimator",
    "ListPredictor": "genefunc.gene_lists.predictor",
    "RuleClassifier": "genefunc.learners.rules.classifier",
    "bayes_net": "genefunc.export.net",
    "build_enzyme_model": "genefunc.enzyme.build",
    "classify_proteins": "genefunc.enzyme.proteins",
    "open_enzyme_model": "genefunc.enzyme.model",
    "open_answers": "genefunc.report.answers",
    "open_results": "genefunc.results",
    "predict": "genefunc.gene_lists.predictor",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'genefunc' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
