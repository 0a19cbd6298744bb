"""The report: a folder of static files that opens from disk."""

import json
import shutil
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from genefunc.output.spreadsheet import BREAKS, NOT_TEXT
from genefunc.report import wording
from genefunc.report.answers import Answers
from genefunc.report.candidates import PER_TERM
from genefunc.report.evidence import COLUMNS
from genefunc.report.overview import Overview
from genefunc.report.packing import write_in_pieces, write_packed
from genefunc.report.standing import capital, direct_labels
from genefunc.store.versions import versions

HERE = Path(__file__).parent
GENES_PER_FILE, TERMS_PER_FILE = 512, 64


def write_site(answers: Answers, folder: Path, stamp: str) -> None:
    """`stamp` names this build, so that a browser does not mix it with one in its cache."""
    results, data, overview = answers.results, folder / "data", Overview(answers)
    data.mkdir(parents=True)
    (folder / "assets").mkdir()
    for asset in (HERE / "assets").iterdir():
        # Without its mode, which in an installed package may forbid deleting the copy.
        shutil.copyfile(asset, folder / "assets" / asset.name)

    metrics = results.metrics()
    write_packed(data / "index.js", _index(answers, metrics, overview.headline_set))
    write_packed(data / "overview.js", overview.tables())
    write_packed(data / "unannotated.js", {"unannotated": answers.best_for_unannotated()})
    features = results.read("predictions", "features").rename(columns={"feature": "name"})
    write_packed(data / "features.js", {"features": features})
    if "previous" in results.parts:
        write_packed(data / "changes.js", answers.changes())
    if "time_courses" in results.parts:
        drawn = ("conditions", "times", "profiles")
        write_packed(data / "courses.js", {n: results.read("predictions", n) for n in drawn})
    write_in_pieces(data / "genes", _by_gene(answers), len(answers.genes), GENES_PER_FILE)
    write_in_pieces(data / "terms", _by_term(answers, metrics), len(answers.terms), TERMS_PER_FILE)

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
    explained, standing = f"{explained} {answers.standing.caution}".strip(), answers.standing
    has_probabilities = answers.listed["probability"].notna().any()
    return {
        "stamp": stamp,
        "method": results.default_method,
        "mainSet": main_set,
        "datasets": answers.datasets,
        "annotated": int(results.training.labels.annotated.sum()),
        "confidence": {"title": "Probability", "help": explained} if has_probabilities else None,
        "evidence": wording.EVIDENCE,
        "hasLater": "later_labels" in results.parts,
        "hasNets": bool({"hier_mb", "hier_bfs"} & set(results.methods)),
        "words": {
            name: getattr(standing, name) for name in ("labelled", "accuracy", "precision", "tools")
        },
        "spreadsheet": {"breaks": BREAKS, "notText": NOT_TEXT},
        "perTerm": PER_TERM,
        "genesPerFile": GENES_PER_FILE,
        "termsPerFile": TERMS_PER_FILE,
    }


def _index(answers: Answers, metrics: pd.DataFrame, main_set: str) -> dict[str, pd.DataFrame]:
    results = answers.results
    own = metrics[(metrics["method"] == results.default_method) & (metrics["set"] == main_set)]
    terms = answers.terms[["name", "aspect", "former_ids", "specificity"]].assign(
        known=answers.terms["term_genes"],
        size=results.terms["size"].reindex(answers.terms.index, fill_value=0),
        modelled=answers.terms.index.isin(results.table().terms),
    )
    terms = terms.join(own.set_index("term")[["auc", "average_precision"]])
    terms = terms.join(results.read("predictions", "expected").set_index("term"))
    genes = answers.genes.assign(data=results.read("predictions", "coverage")["datasets"].array)
    child, parent = results.annotations.ontology.parents.nonzero()
    return {
        "genes": genes.reset_index(names="id"),
        "terms": terms.reset_index(names="id"),
        "edges": pd.DataFrame({"child": child, "parent": parent}),
    }


def _by_gene(answers: Answers) -> dict[str, tuple[np.ndarray, pd.DataFrame]]:
    known = _with_positions(answers, direct_labels(answers.results.annotations.annotations))
    known["gene"] = answers.genes.index.get_indexer(known["gene"])
    columns = ["gene", "term", "rank", "probability", "gain", "lead"]
    new = answers.listed.loc[~answers.listed["known"], columns]
    tables = {"known": known, "listed": new, "negations": answers.negations}
    return {name: (table["gene"].to_numpy(), table) for name, table in tables.items()}


def _by_term(answers: Answers, metrics: pd.DataFrame) -> dict[str, tuple[np.ndarray, pd.DataFrame]]:
    results, listed = answers.results, answers.listed
    named = {
        "metrics": metrics.drop(columns=["aspect", "size"]),
        "curves": results.read("evaluation", "curves"),
        "weights": results.read("predictions", "weights"),
        "nets": results.read("predictions", "nets"),
    }
    tables = {name: _with_positions(answers, table) for name, table in named.items()}
    tables["nets"]["member"] = answers.terms.index.get_indexer(tables["nets"]["member"])
    tables["listed"] = listed.drop(columns=["gain", "score"]).reset_index(names="pair")
    tables["listed"]["status"] = answers.statuses(listed)
    tables["negations"] = answers.negations
    owned = {name: (table["term"].to_numpy(), table) for name, table in tables.items()}
    if has_rules := "time_courses" in results.parts:
        rules = results.read("predictions", "rules")
        owned["rules"] = rules["term"].to_numpy(), rules
    for name in [*COLUMNS, *["fired"] * has_rules]:
        table = results.read("predictions", name)
        owned[name] = listed["term"].to_numpy()[table["pair"]], table
    return owned


def _with_positions(answers: Answers, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(term=answers.terms.index.get_indexer(table["term"]))
