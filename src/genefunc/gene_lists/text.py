"""The answer for a list, as plain text for a terminal."""

import pandas as pd

from genefunc.evidence.bases import LIST
from genefunc.gene_lists.explanation import EXPLAINED
from genefunc.gene_lists.predictor import ListAnswer
from genefunc.gene_lists.ranker import FOLDS
from genefunc.output.terminal import printable, text_table
from genefunc.readers.log import counted


def describe(answer: ListAnswer, rows: int) -> str:
    names, genes = answer.identifiers, len(answer.known)
    counts = ", ".join(f"{n:,} {status}" for status, n in names["status"].value_counts().items())
    lost = names.loc[names["gene"] == "", ["name", "status", "could_be"]]
    synonyms = names.loc[
        names["matched_as"].str.match("synonym|mapping in"), ["name", "gene", "symbol"]
    ]
    terms = answer.similar_terms
    terms = terms.assign(p_adjusted=terms["p_adjusted"].map("{:.1e}".format))
    validation = f"Accuracy on hidden genes of the list ({min(FOLDS, genes)}-fold cross-validation)"
    blocks = [
        "\n".join([f"{counted(len(names), 'name')}: {counts}.", *answer.notes]),
        text_table("Candidates", answer.candidates, rows),
        text_table("Evidence for the first candidates", _evidence(answer, -(-rows // 2)), rows)
        + f"\n{LIST.help}",
        text_table(validation, answer.accuracy, len(answer.accuracy)),
        text_table("Datasets, by their share of the support for the list", answer.datasets, rows),
        text_table("Similar GO terms", terms, -(-rows // 2)),
        text_table("Names that were left out", lost, rows),
    ]
    if len(synonyms):
        blocks.append(text_table("Names that were taken as synonyms", synonyms, rows))
    return printable("\n\n".join(blocks))


def _evidence(answer: ListAnswer, rows: int) -> pd.DataFrame:
    """A line for each candidate, with its strongest sources and its voters."""
    effects = answer.effects.groupby("candidate").head(3)
    words = effects["dataset"] + effects["effect"].map(" {:+.1f}".format).astype(str)
    sources = words.groupby(effects["candidate"]).agg(", ".join)
    voters = answer.voters.groupby("candidate")["symbol"].agg(", ".join)
    first = answer.candidates[: min(rows, EXPLAINED)].set_index("gene")[["symbol"]]
    return first.assign(effects=sources, voters=voters)
