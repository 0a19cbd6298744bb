"""The report: a folder of static files that opens from disk."""

import json
import shutil
from pathlib import Path
from typing import Any

import jinja2

from genefunc.output.spreadsheet import BREAKS, NOT_TEXT
from genefunc.report import genome, wording
from genefunc.report.answers import Answers
from genefunc.report.candidates import PER_TERM
from genefunc.report.overview import Overview
from genefunc.report.site_data import GENES_PER_FILE, TERMS_PER_FILE, write_data
from genefunc.report.standing import capital
from genefunc.store.versions import versions

HERE = Path(__file__).parent


def write_site(answers: Answers, folder: Path, stamp: str) -> None:
    """`stamp` names this build, so that a browser does not mix it with one in its cache."""
    results, overview = answers.results, Overview(answers)
    write_data(answers, overview, folder / "data")
    (folder / "assets").mkdir()
    for asset in (HERE / "assets").iterdir():
        # Without its mode, which in an installed package may forbid deleting the copy.
        shutil.copyfile(asset, folder / "assets" / asset.name)

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["thousands"] = "{:,}".format
    templates.filters["capital"] = capital
    page = templates.get_template("index.html").render(
        answers=answers,
        results=results,
        overview=overview,
        wording=wording,
        genome=genome,
        facts=_facts(answers, overview.headline_set, stamp),
        figures=overview.write_figures(folder / "figures"),
        study=json.loads(results.read("study", "study")["json"].item()),
        versions=versions(),
    )
    (folder / "index.html").write_text(page, encoding="utf-8")


def _facts(answers: Answers, main_set: str, stamp: str) -> dict[str, Any]:
    results = answers.results
    has_curves = (results.read("evaluation", "precision")["method"] == results.default_method).any()
    method = results.default_method
    explained = wording.probability_help(method, results.traits[method], has_curves)
    if "forecast" in results.parts:
        explained = wording.CARRIED_PROBABILITY
    explained, standing = f"{explained} {answers.standing.caution}".strip(), answers.standing
    has_probabilities = results.is_new_genome or answers.listed["probability"].notna().any()
    return {
        "stamp": stamp,
        "method": results.default_method,
        "mainSet": main_set,
        "datasets": answers.datasets,
        "annotated": int(results.training.labels.annotated.sum()),
        "confidence": {"title": "Probability", "help": explained} if has_probabilities else None,
        "evidence": wording.EVIDENCE,
        "hasLater": "later_labels" in results.parts,
        "isNewGenome": results.is_new_genome,
        "hasHomologs": answers.has_homologs,
        "hasSupport": answers.has_support,
        "thresholds": answers.thresholds.to_dict(),
        "hasNets": bool({"hier_mb", "hier_bfs"} & set(results.methods)),
        "words": {
            name: getattr(standing, name) for name in ("labelled", "accuracy", "precision", "tools")
        },
        "spreadsheet": {"breaks": BREAKS, "notText": NOT_TEXT},
        "perTerm": PER_TERM,
        "genesPerFile": GENES_PER_FILE,
        "termsPerFile": TERMS_PER_FILE,
    }
