"""The answer for a list, as plain text for a terminal."""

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
        text_table(validation, answer.accuracy, len(answer.accuracy)),
        text_table("Datasets, by their share of the support for the list", answer.datasets, rows),
        text_table("Similar GO terms", terms, -(-rows // 2)),
        text_table("Names that were left out", lost, rows),
    ]
    if len(synonyms):
        blocks.append(text_table("Names that were taken as synonyms", synonyms, rows))
    return printable("\n\n".join(blocks))
