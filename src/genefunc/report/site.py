"""The report: a folder of static files that opens from disk."""

import shutil
from pathlib import Path
from typing import Any

import jinja2

from genefunc.output.spreadsheet import BREAKS, NOT_TEXT, write_tsv
from genefunc.report import genome, wording
from genefunc.report.answers import Answers
from genefunc.report.candidates import PER_TERM
from genefunc.report.left_out import kept
from genefunc.report.outcomes import OUTCOME_HELP
from genefunc.report.overview import Overview
from genefunc.report.probabilities import event_in_words
from genefunc.report.site_data import GENES_PER_FILE, MOST_PREDICTIONS, TERMS_PER_FILE, write_data
from genefunc.report.standing import capital
from genefunc.store.versions import versions

HERE = Path(__file__).parent


def write_site(answers: Answers, folder: Path, stamp: str) -> None:
    """`stamp` names this build, so that a browser does not mix it with one in its cache."""
    results, overview, templates = answers.results, Overview(answers), _templates()
    write_data(answers, overview, folder / "data")
    (folder / "assets").mkdir()
    for asset in (HERE / "assets").iterdir():
        # Without its mode, which in an installed package may forbid deleting the copy.
        shutil.copyfile(asset, folder / "assets" / asset.name)

    (figures := folder / "figures").mkdir()
    for name, chart in (charts := overview.charts()).items():
        drawing = templates.get_template("chart.svg").render(chart=chart)
        (figures / f"{name}.svg").write_text(drawing.strip(), encoding="utf-8")
        write_tsv(figures / f"{name}.tsv", chart.data)

    page = templates.get_template("index.html").render(
        answers=answers,
        results=results,
        overview=overview,
        wording=wording,
        genome=genome,
        facts=_facts(answers, overview, stamp),
        charts=charts,
        kept=kept(results),
        study=results.settings,
        versions=versions(),
    )
    (folder / "index.html").write_text(page, encoding="utf-8")


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "thousands": "{:,}".format,
        "percent": "{:.0%}".format,
        "counted": lambda number, noun: f"{number:,} {noun}{'' if number == 1 else 's'}",
        "words": lambda name: name.replace("_", " "),
        "capital": capital,
    }
    templates.globals["scale"] = lambda start, end: lambda at: round(start + (end - start) * at, 1)
    return templates


def _facts(answers: Answers, overview: Overview, stamp: str) -> dict[str, Any]:
    """What the pages' scripts know of the study."""
    results, standing = answers.results, answers.standing
    probability = {
        "words": f"{event_in_words(results)} {standing.caution}".strip(),
        "short": event_in_words(results, short=True),
    }
    basis = answers.explanations.basis
    return {
        "stamp": stamp,
        "method": results.default_method,
        "mainSet": overview.headline_set,
        "setNames": overview.set_names,
        "datasets": answers.explanations.datasets["dataset"].tolist(),
        "sources": answers.explanations.sources["source"].tolist(),
        "annotated": int(results.training.labels.annotated.sum()),
        "probability": probability if overview.has_probabilities else None,
        "evidence": {"title": basis.title, "help": basis.help, "voters": basis.voters_help},
        "sequenceSources": answers.explanations.sequence_sources,
        "hasLater": "later_labels" in results.parts,
        "outcomes": OUTCOME_HELP,
        "hasChanges": "previous" in results.parts,
        "isNewGenome": results.is_new_genome,
        "hasHomologs": answers.has_homologs,
        "hasSupport": answers.has_support,
        "thresholds": answers.thresholds.to_dict(),
        "words": {
            name: getattr(standing, name) for name in ("labelled", "accuracy", "precision", "tools")
        },
        "spreadsheet": {"breaks": BREAKS, "notText": NOT_TEXT},
        "perTerm": PER_TERM,
        "mostPredictions": MOST_PREDICTIONS,
        "genesPerFile": GENES_PER_FILE,
        "termsPerFile": TERMS_PER_FILE,
    }
