"""Rows of the tables of evidence, with names in place of positions."""

import numpy as np
import pandas as pd


def named_effects(effects: pd.DataFrame, sources: pd.Index) -> pd.DataFrame:
    named = {
        "dataset": sources.take(effects["source"]),
        "effect": effects["effect"].to_numpy(),
        "share": effects["percent"].to_numpy() / 100,
    }
    return pd.DataFrame(named)


def named_voters(voters: pd.DataFrame, sources: pd.Index, symbols: pd.Series) -> pd.DataFrame:
    """`symbols` is indexed by the genes' IDs."""
    named = {
        "gene": symbols.index.take(voters["gene"]),
        "symbol": symbols.array.take(voters["gene"]),
        "dataset": sources.take(voters["source"]),
        "share": voters["percent"].to_numpy() / 100,
    }
    return pd.DataFrame(named)


def named_traits(traits: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """`features` has a described row for each of the traits."""
    known, kinds = traits["known"].to_numpy(), features["kind"].to_numpy()
    is_measured, is_suggested = kinds == "matrix", kinds == "suggestions"
    findings = np.select(
        [is_suggested, ~is_measured, known > 0], ["suggests", "shared", "high"], "low"
    )
    return (
        features[["dataset", "feature", "name"]]
        .assign(
            finding=findings,
            known_genes_alike=pd.Series(np.abs(known), features.index, "Int32").mask(is_suggested),
            all_genes_alike=features["genes"].astype("Int32").mask(is_measured | is_suggested),
            url=features["url"],
        )
        .reset_index(drop=True)
    )


def named_rules(term: int, found: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """One pair's rules in words, the strongest first."""
    if "fired" not in found:
        return pd.DataFrame(columns=["rule", "known_genes_matching", "other_genes_matching"])
    rules = found["rules"]
    rules = rules[(rules["term"] == term) & rules["rule"].isin(found["fired"]["rule"])]
    words = found["conditions"].set_index("condition")["words"]
    return pd.DataFrame(
        {
            "rule": [" and ".join(words[list(map(int, c.split()))]) for c in rules["conditions"]],
            "known_genes_matching": rules["known"].to_numpy(),
            "other_genes_matching": rules["others"].to_numpy(),
        }
    )
