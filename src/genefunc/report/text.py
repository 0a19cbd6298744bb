"""Answers as plain text, for a terminal."""

import re
from collections.abc import Sequence

import pandas as pd

from genefunc.report.answers import Answers, Evidence, GeneAnswer, TermAnswer
from genefunc.report.search import exact_matches, identify

MAX_WIDTH = 60
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_OF_TERMS = ["term", "term_name", "aspect", "term_genes", "probability", "rank", "main_dataset"]
_OF_GENES = ["rank", "gene", "symbol", "status", "probability", "gene_annotations", "main_dataset"]


def describe(answers: Answers, words: Sequence[str], rows: int) -> str:
    """Answer for a gene or a term, or for a gene followed by a term. Names need no quotes."""
    whole, rest = " ".join(words), " ".join(words[1:])
    is_pair = rest and exact_matches(answers.catalogue, whole).empty
    if is_pair and len(exact_matches(answers.catalogue, words[0], "gene")):
        blocks = _evidence(answers.evidence(words[0], rest), rows)
    elif (item := identify(answers.catalogue, whole))["kind"] == "gene":
        blocks = _gene(answers.gene(item["id"]), rows)
    else:
        blocks = _term(answers.term(item["id"]), answers.results.default_method, rows)
    # A name from a file must not steer the terminal.
    return _CONTROL.sub(" ", "\n\n".join(blocks))


def _gene(gene: GeneAnswer, rows: int) -> list[str]:
    return [
        gene.id if gene.symbol == gene.id else f"{gene.symbol} ({gene.id})",
        _table("Predicted functions, the most specific first", gene.predicted[_OF_TERMS], rows),
        _table("Known functions, the most specific first", gene.known, rows),
        _table("Other leads", gene.leads[_OF_TERMS], -(-rows // 2)),
    ]


def _term(term: TermAnswer, method: str, rows: int) -> list[str]:
    new = term.candidates[~term.candidates["known"]].assign(status="new")
    if "confirmed_later" in new:
        new["status"] = new["status"].mask(new["confirmed_later"], "new, since confirmed")
    known = term.candidates.loc[term.candidates["known"], ["gene", "symbol", "probability"]]
    accuracy = term.accuracy[term.accuracy["method"] == method].drop(columns="method")
    expected = [
        f"\nPrecision to expect in the top {top} new genes: {precision:.0%}"
        for top, precision in term.expected_precision.items()
        if pd.notna(precision)
    ]
    return [
        f"{term.name} ({term.id})" + "".join(expected),
        _table("New candidates", new[_OF_GENES], rows),
        _table("Known genes, the best scored first", known, rows),
        _table(f"Accuracy of {method}", accuracy, rows),
    ]


def _evidence(evidence: Evidence, rows: int) -> list[str]:
    pair = evidence.prediction
    standing = "known" if pair["known"] else f"rank {pair['rank']:,} among the new genes"
    chance = f", probability {pair['probability']:.3f}" if pd.notna(pair["probability"]) else ""
    return [
        f"{pair['symbol']} for {pair['term_name']} ({pair['term']}): {standing}{chance}",
        _table("Datasets, by their share of the gene's support", evidence.datasets, rows),
        _table("Annotated neighbours", evidence.neighbours, rows),
        _table("What it shares with the term's genes", evidence.features, rows),
        *(
            f"Rule: {rule}\n  matches {known:,} known genes and {others:,} others"
            for rule, known, others in evidence.rules.itertuples(index=False)
        ),
    ]


def _table(title: str, table: pd.DataFrame, rows: int) -> str:
    if table.empty:
        return f"{title}: none."
    columns = [_column(str(name), column) for name, column in table[:rows].items()]
    lines = ["  " + "  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    more = [f"  and {len(table) - rows:,} more"] if len(table) > rows else []
    return "\n".join([title, *lines, *more])


def _column(name: str, column: pd.Series) -> list[str]:
    is_number = column.dtype.kind in "iuf"
    pattern = "{:.3f}" if column.dtype.kind == "f" else "{}"
    cells = ["" if pd.isna(value) else pattern.format(value) for value in column]
    if name == "aspect":
        cells = [cell.rpartition("_")[2] for cell in cells]
    cells = [cell if len(cell) <= MAX_WIDTH else cell[: MAX_WIDTH - 3] + "..." for cell in cells]
    cells = [name.replace("_", " "), *cells]
    width = max(map(len, cells))
    return [cell.rjust(width) if is_number else cell.ljust(width) for cell in cells]
