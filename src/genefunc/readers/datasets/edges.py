"""Plain networks: edge lists and adjacency matrices."""

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.readers.datasets.account import Account, find_gene_column, may_name_genes
from genefunc.readers.datasets.dense import read_dense
from genefunc.readers.datasets.entries import Edges, kept_by_value, within_bounds
from genefunc.readers.datasets.open_file import OpenFile, first_item
from genefunc.readers.datasets.value_column import ALL_ROWS, choose_value, value_columns
from genefunc.readers.genes.columns import same_genes
from genefunc.readers.genes.identifiers import kinds_of
from genefunc.readers.genes.names import Rank
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import (
    ANY_SEPARATOR,
    either,
    exploded,
    from_codes,
    per_cell,
    rewritten,
)
from genefunc.readers.tables.layout import name_key, names_genes
from genefunc.study.datasets import DataFile

_LIST_OF_NUMBERS = r"^[-+.,\deE]+ *[;|] *[-+.\d]|^\d*\.\d+ *, *\d*\.\d"
_MOST_CANDIDATES = 30


def read_edge_list(data: OpenFile) -> Edges:
    table, file = data.table, data.file
    given = {"partner": file.feature, "weight": file.value, "type": file.type}
    roles = {role: data.given(column) for role, column in given.items()}
    gene, partner = find_gene_column(data, *roles.values()), roles.pop("partner")
    if partner is None:
        partner = _partner_column(data, gene, [gene, *roles.values()])
        gene, partner = sorted((gene, partner)) if file.gene is None else (gene, partner)
    account = Account(data, (), gene=gene, partner=partner, **roles)
    named = table.find("type", "edge type", "interaction type")
    if file.type is None and named in account.free:
        account.take("type", named)
    _choose_weight(account)
    account.leave_out(account.of_kind("text"), "of text, which `type` would take for edge types")
    account.close("beside the weights")

    rows = table.read(account.roles)
    if "weight" in rows and not table.list_pattern:
        _refuse_lists(rows["weight"], account)
    for role in rows.columns:
        rows = exploded(rows, role, ANY_SEPARATOR if role == "type" else table.list_pattern)
    edges = resolved_edges(rows, data)
    if "weight" not in rows:
        refuse_bounds(data)
        return edges
    known = (edges.sources >= 0) & (edges.targets >= 0)
    weights = table.numbers(rows["weight"][known], account.roles["weight"])
    return weighted(edges[known], weights, file, data.log)


def _partner_column(data: OpenFile, gene: int, taken: list[int | None]) -> int:
    table = data.table
    if not (others := [j for j in table.usable if j not in taken][:_MOST_CANDIDATES]):
        raise table.too_narrow()
    stem = name_key(table.names[gene])[:-1]
    twins = [j for j in others if stem and name_key(table.names[j])[:-1] == stem]
    possible = [
        j
        for j in others
        if may_name_genes(data, j) or (table.kinds[j] == table.kinds[gene] and table.is_whole(j))
        if len(others) == 1 or not same_genes(table, data.names, gene, j)
    ]
    if twins := [j for j in twins if j in possible]:
        return twins[0]
    fitting = _naming_genes(data, gene, possible)
    # Whole weights can pass for Entrez IDs, but they do not come before the partners.
    rivals = [
        j
        for j in fitting[1:]
        if table.kinds[j] == "text" and not same_genes(table, data.names, fitting[0], j)
    ]
    if fitting and not rivals:
        return fitting[0]
    if not possible:
        raise data.log.error(
            f"has no column of partners beside the genes of {table.label(gene)}, only "
            f"{examples(map(table.label, others), 6)}; an edge needs two genes"
        )
    choices = fitting[:1] + rivals or possible
    readings = {f"partners from {table.label(j)}": {"feature": table.key_of(j)} for j in choices}
    doubt = "more than one column" if fitting else "no column surely"
    raise data.unclear(f"{doubt} holds partners for the genes of {table.label(gene)}", readings)


def _naming_genes(data: OpenFile, gene: int, columns: list[int]) -> list[int]:
    """With no gene table, partners are the genes of other rows, or look like those."""
    table, names = data.table, data.names
    if not names.is_open:
        if len(columns) == 1 and table.kinds[columns[0]] == table.kinds[gene]:
            return columns
        cells = [[first_item(cell) for cell in table.sample[:, j]] for j in columns]
        known = [(names.look_up(column)[1] < Rank.NONE).sum() for column in cells]
        return [j for j, count in zip(columns, known, strict=True) if 2 * count > max(known)]
    genes = data.cells(gene)
    own, shapes = set(genes), _shapes(table.sample[:, gene])
    others = {j: data.cells(j) for j in columns}
    columns = [j for j in columns if 2 * sum(map(str.__eq__, genes, others[j])) <= len(genes)]
    shared = {
        j: len({cell for cell in own.intersection(others[j]) if not table.is_missing(cell)})
        for j in columns
    }
    return (
        [j for j in columns if 2 * shared[j] > max(shared.values())]
        or [j for j in columns if shapes & _shapes(table.sample[:, j])]
        or [
            j
            for j in columns
            if names_genes(table.names[j]) and table.kinds[j] == table.kinds[gene]
        ]
    )


def _shapes(cells: np.ndarray) -> set[str]:
    return set(kinds_of(pd.Index(cells, dtype=str)))


def _choose_weight(account: Account) -> None:
    table, file = account.table, account.data.file
    if file.value is None and table.find("combined_score") is not None:
        raise combined_score_error(account.data, table.column("combined_score"))
    candidates = value_columns(account)
    account.leave_out_where(lambda j: "direct" in name_key(table.names[j]), "of directions")
    candidates = [j for j in candidates if j in account.free]
    flags = [
        j for j in account.of_kind("binary", "yes/no") if "weight" not in table.names[j].lower()
    ]
    if len(flags) > 1 or (flags and flags != candidates) or "weight" in account.roles:
        account.leave_out(flags, "of yes and no, which are no weights")
    elif flags and table.kinds[flags[0]] == "yes/no" and file.weighted:
        chosen = {"only the rows with a yes": {"value": table.key_of(flags[0])}}
        account.ask(f"{account.labels(flags)} may say which edges exist", {**chosen, **ALL_ROWS})
    choose_value(account, "weight", [j for j in candidates if j in account.free])


def combined_score_error(data: OpenFile, column: int) -> InputError:
    return data.unclear(
        "has only STRING's combined score, which draws on curated annotations and text mining, "
        "and so on the labels. Give links.detailed or links.full instead, or ask for it by name",
        {"accept a flattered accuracy": {"value": data.table.key_of(column)}},
    )


def _refuse_lists(weights: pd.Series, account: Account) -> None:
    cells = weights.cat.categories
    if len(lists := cells[cells.str.contains(_LIST_OF_NUMBERS)]):
        separator = next(mark for mark in ";|," if mark in lists[0])
        line = weights.index[np.argmax(weights.isin(lists[:1]))]
        raise account.data.unclear(
            f"{account.table.label(account.roles['weight'])} holds lists of weights, such as "
            f"{examples(lists[:1])} in line {line}",
            {**ALL_ROWS, "an edge takes the largest of its weights": {"list_separator": separator}},
        )


def read_adjacency(data: OpenFile) -> Edges:
    grid = read_dense(data)
    header = pd.Series(from_codes(grid.features, np.arange(len(grid.features))))
    (partners,) = data.names.resolve([header], data.log)
    rows, columns = np.nonzero(within_bounds(grid.values, data.file))
    values = grid.values[rows, columns]
    return weighted(Edges(grid.genes[rows], partners[columns], values), values, data.file, data.log)


def resolved_edges(rows: pd.DataFrame, data: OpenFile) -> Edges:
    """Edges of weight 1 from the columns `gene`, `partner` and, if there is one, `type`."""
    sources, targets = data.names.resolve([rows["gene"], rows["partner"]], data.log)
    types = None
    if "type" in rows:
        named = rewritten(
            rows["type"],
            lambda text: "" if data.table.is_missing(text) else " ".join(text.lower().split()),
        )
        types = named.array if per_cell(named, bool).any() else None
    return Edges(sources, targets, np.ones(len(rows), np.float32), types)


def weighted(edges: Edges, values: np.ndarray, file: DataFile, log: FileLog) -> Edges:
    kept = kept_by_value(values, file, log)
    if file.at_most is not None:
        values = np.ones(len(values))
    elif negative := (values[kept] < 0).sum():
        log.note(
            f"Took the size of {counted(negative, 'negative weight')}; `at_least: 0` drops them."
        )
    weights = np.abs(values).astype(np.float32)
    return Edges(edges.sources, edges.targets, weights, edges.types)[kept & (weights > 0)]


def refuse_bounds(data: OpenFile) -> None:
    if data.file.has_bounds:
        raise data.log.error(
            "`at_least` and `at_most` need a column of weights; name it with `value`"
        )


def within_species(rows: pd.DataFrame, data: OpenFile) -> pd.DataFrame:
    """The rows whose taxa `A` and `B` are both of the species whose genes the study knows best."""
    known = rows["A"][data.names.genes_of(rows["gene"]) >= 0].value_counts().sort_index()
    taxon = data.names.taxon if known.get(data.names.taxon, 0) else known.idxmax()
    foreign = either((rows["A"] != taxon).to_numpy(), rows["A"], rows["B"])
    data.log.drop(foreign[foreign != taxon], f"an interactor is not of the taxon {taxon}")
    return rows[foreign == taxon]
