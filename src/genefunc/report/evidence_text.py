"""The evidence for a pair as plain text, for a terminal."""

from textwrap import fill

import pandas as pd

from genefunc.evidence.bases import CARRIED
from genefunc.output.terminal import text_table
from genefunc.report.answers import Evidence
from genefunc.report.negations import DISPUTED, RESTING
from genefunc.report.outcomes import OUTCOME_HELP
from genefunc.report.standing import Standing, capital


def filled_table(title: str, table: pd.DataFrame, rows: int) -> str:
    """Without the columns that the input leaves blank."""
    return text_table(title, table.loc[:, (table.notna() & table.ne("")).any()], rows)


def evidence_blocks(evidence: Evidence, standing: Standing, rows: int) -> list[str]:
    pair = evidence.prediction
    verdict = ["not predicted" if pair["status"] == "new" else pair["status"]]
    if pd.notna(pair.get("rank")):
        verdict = [f"rank {pair['rank']:,} among the new genes"]
    if pd.notna(pair.get("probability")):
        verdict.append(f"probability {pair['probability']:.3f}")
    heading = [f"{pair['symbol']} for {pair['term_name']} ({pair['term']}): {', '.join(verdict)}"]
    heading += [_reason(negation) for _, negation in evidence.negated.iterrows()]
    if evidence.negated.empty and pair.get("gene_negations"):
        heading.append(f"The gene is annotated as {pair['gene_negations']}.")
    if evidence.negated.empty and (outcome := pair.get("outcome")):
        heading.append(f"{capital(outcome)}. {OUTCOME_HELP[outcome]}")
    blocks, homologs = ["\n".join(heading)], evidence.homologs
    if "holders" in homologs:
        title = "Homologs that have the term"
        title += f", the closest of {homologs['holders'].max():,}" * (len(homologs) > 0)
        blocks.append(filled_table(title, homologs.drop(columns="holders"), rows))
    if evidence.datasets.empty:
        return blocks
    features = evidence.features.drop(columns="url")
    features = features.rename(columns=lambda c: c.replace("known", standing.labelled))
    of_features = "What it shares with the term's genes"
    if evidence.basis is CARRIED:
        of_features = "Domains that suggest the term"
    basis, known = evidence.basis, evidence.annotations
    effects = evidence.datasets.dropna(axis=1, how="all")
    effects = effects.rename(columns={"dataset": "source", "effect": basis.title.lower()})
    voters = evidence.neighbours.rename(columns={"dataset": "linked by"})
    return [
        blocks[0],
        text_table("What moved the score", effects, max(rows, len(effects)))
        + f"\n{fill(basis.help, 100)}",
        *(
            f"Of its own annotations, {name} ({term}) speaks most for the term."
            for term, name in known.itertuples(index=False)
        ),
        *blocks[1:],
        *[text_table("Genes that voted", voters, rows)] * bool(len(voters)),
        *[filled_table(of_features, features, rows)] * bool(len(features)),
        *(
            f"Rule: {rule}\n  matches {matching:,} {standing.labelled} genes and {others:,} others"
            for rule, matching, others in evidence.rules.itertuples(index=False)
        ),
    ]


def _reason(negation: pd.Series) -> str:
    codes = negation["evidence"] and f", on evidence {negation['evidence']}"
    stated = (
        f"It is annotated as NOT {negation['negated_name']} ({negation['negated_term']}){codes}"
    )
    if negation["status"] == RESTING:
        return f"{stated}, and nothing else supports this broader term."
    below = (
        "" if negation["term"] == negation["negated_term"] else ", which holds for narrower terms"
    )
    return f"{stated}{below}." + " Other annotations disagree." * (negation["status"] == DISPUTED)
