"""STRING's links: its download files, its website's export, and the answers of its API."""

import re

import numpy as np
import pandas as pd

from genefunc.model.origins import Origin
from genefunc.readers.datasets.edges import combined_score_error, resolved_edges, weighted
from genefunc.readers.datasets.entries import Edges
from genefunc.readers.datasets.open_file import OpenFile

PRIOR = 0.041
_CHANNELS: dict[str, tuple[Origin, list[str]]] = {
    "neighborhood": ("sequence", ["neighborhood_on_chromosome", "nscore"]),
    "fusion": ("sequence", ["gene_fusion", "fscore"]),
    "cooccurence": ("sequence", ["cooccurrence", "phylogenetic_cooccurrence", "pscore"]),
    "coexpression": ("expression", ["ascore"]),
    "experimental": (
        "interactions",
        ["experiments", "experimentally_determined_interaction", "escore"],
    ),
    "database": ("literature", ["database_annotated", "knowledge", "dscore"]),
    "textmining": ("literature", ["automated_textmining", "tscore"]),
}
"""What each channel was made from, and its other spellings."""
_SAFE_CHANNELS = [name for name, (origin, _) in _CHANNELS.items() if origin != "literature"]
_ENDS = [
    ("protein1", "protein2"),
    ("node1_string_id", "node2_string_id"),
    ("node1_external_id", "node2_external_id"),
    ("stringId_A", "stringId_B"),
    ("item_id_a", "item_id_b"),
    ("node1", "node2"),
    ("preferredName_A", "preferredName_B"),
    ("from", "to"),
]
_HEADERS = {
    3: "combined_score",
    10: f"{' '.join(_CHANNELS)} combined_score",
    16: "neighborhood neighborhood_transferred fusion cooccurence homology coexpression "
    "coexpression_transferred experiments experiments_transferred database database_transferred "
    "textmining textmining_transferred combined_score",
}
"""The scores of links, links.detailed and links.full, for a file that has lost its header."""
_ID = re.compile(r"([1-9]\d{2,7}|STRG\w{7})\.[A-Za-z]\S+")


def recognises(data: OpenFile) -> bool:
    table = data.table
    if table.find("combined_score") is not None:
        return data.dataset.kind == "network" or table.find("protein1", "node1") is not None
    if table.ragged or table.width < 3 or data.dataset.kind != "network":
        return False
    if table.has_header:
        is_named = any(table.find(name) is not None for name in ("stringId_A", "item_id_a"))
        return table.find("score") is not None and (is_named or _has_own_ids(data))
    return table.width in _HEADERS and table.kinds[-1] == "number" and _has_own_ids(data)


def _has_own_ids(data: OpenFile) -> bool:
    return all(map(_ID.fullmatch, data.table.sample[:20, :2].ravel()))


def read(data: OpenFile) -> Edges:
    """Weights are probabilities, recombined from the channels that do not draw on GO."""
    table, file = data.table, data.file
    if not table.has_header and table.width in _HEADERS:
        table.name_columns(["protein1", "protein2", *_HEADERS[table.width].split()])
    origins = _chosen_scores(data)
    scores = {table.names[j] or table.label(j): j for j in origins}
    borrowed = any("transferred" in name for name in scores)
    data.take_for("STRING links", *origins.values())
    data.origins |= {"sequence"} if borrowed else set()
    if not file.value:
        data.log.note(f"Combined the channels {', '.join(scores)}; `channels` changes this.")
    if "literature" in origins.values():
        data.log.warn(
            "These scores draw on curated databases and text mining, which hold the answers and "
            "flatter accuracy. The default channels of links.detailed or links.full do not."
        )
    columns = _ends(data) | ({"type": table.column(file.type)} if file.type else {})
    rows = table.read(columns | scores, needed=max(scores.values()) + 1)
    weights, linked = _combined(rows, scores, data)
    data.log.drop_rows((~linked).sum(), "no chosen channel supports the edge")
    if not linked.any():
        raise data.log.error("is empty: no chosen channel supports any edge")
    bounds = {"at_least": file.at_least, "at_most": file.at_most}
    scaled = {key: bound / 1000 for key, bound in bounds.items() if bound and bound > 1}
    edges = resolved_edges(rows[linked], data)
    return weighted(edges, weights[linked], file.model_copy(update=scaled), data.log)


def _chosen_scores(data: OpenFile) -> dict[int, Origin]:
    """The columns to combine, each with its origin."""
    table, file = data.table, data.file
    columns: dict[str, list[int]] = {}
    for channel, (_, spellings) in _CHANNELS.items():
        endings = "", "_transferred"
        found = (table.find(*(name + end for name in (channel, *spellings))) for end in endings)
        columns[channel] = [j for j in found if j is not None]
    origins = {j: _CHANNELS[channel][0] for channel, found in columns.items() for j in found}
    if file.value:
        return {(chosen := table.column(file.value)): origins.get(chosen, "literature")}
    if lacking := [channel for channel in file.channels or [] if not columns[channel]]:
        raise data.log.error(
            f"has no channel {lacking[0]}; links.detailed and links.full have them all"
        )
    if chosen_columns := [
        j for channel in file.channels or _SAFE_CHANNELS for j in columns[channel]
    ]:
        return {j: origins[j] for j in chosen_columns}
    combined = table.find("combined_score", "score")
    raise combined_score_error(data, table.width - 1 if combined is None else combined)


def _ends(data: OpenFile) -> dict[str, int]:
    table, file = data.table, data.file
    found = [[table.find(name) for name in names] for names in _ENDS]
    choices = [[a, b] for a, b in found if a is not None and b is not None] or [table.usable[:2]]
    if file.gene is not None and file.feature is not None:
        choices = [[table.column(file.gene), table.column(file.feature)]]
    if len(choices[0]) < 2:
        raise table.too_narrow()
    best = len(choices) > 1 and data.best_known([table.sample[:, j].ravel() for j in choices])
    return dict(zip(("gene", "partner"), choices[best or 0], strict=True))


def _combined(
    rows: pd.DataFrame, scores: dict[str, int], data: OpenFile
) -> tuple[np.ndarray, np.ndarray]:
    """STRING's own formula. The download files give probabilities times 1000."""
    table = data.table
    is_scaled = any(
        re.fullmatch(r"[1-9]\d+(\.0*)?|[2-9]", cell)
        for name in scores
        for cell in rows[name].cat.categories[-1000:]
    )
    unlinked = np.ones(len(rows))
    for name, column in scores.items():
        chance = table.numbers(cells := rows.pop(name), column) / (1000 if is_scaled else 1)
        if len(wrong := np.flatnonzero(~((chance >= 0) & (chance <= 1)))):
            limit = 1000 if is_scaled else 1
            raise data.log.error(f"{name} should lie between 0 and {limit}", cells.index[wrong[0]])
        unlinked *= 1 - np.maximum(chance - PRIOR, 0) / (1 - PRIOR)
    return (1 - unlinked * (1 - PRIOR)).astype(np.float32), unlinked < 1
