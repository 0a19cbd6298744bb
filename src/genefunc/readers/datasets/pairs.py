"""Tables with a gene and a feature in each row, and GMT's rows of genes."""

import numpy as np
import pandas as pd
import pyarrow as pa

from genefunc.readers import limits
from genefunc.readers.datasets import headers
from genefunc.readers.datasets.account import Account, find_gene_column
from genefunc.readers.datasets.entries import Pairs
from genefunc.readers.datasets.feature_column import choose_feature, title_column
from genefunc.readers.datasets.lists import ask_about_lists, split_accessions
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.value_column import choose_value, value_columns
from genefunc.readers.genes.faults import UNKNOWN
from genefunc.readers.log import counted
from genefunc.readers.tables.cells import (
    categorical,
    encode,
    exploded,
    from_codes,
    per_cell,
    rewritten,
)
from genefunc.readers.tables.table import Table


def pair_columns(data: OpenFile, is_measured: bool) -> Account:
    """The columns of genes and of features, in a table whose rows may also need a value."""
    file = data.file
    given = {role: data.given(getattr(file, role)) for role in ("feature", "value", "group")}
    account = Account(data, (), gene=find_gene_column(data, *given.values()), **given)
    if file.feature is None:
        choose_feature(account, needs_value=is_measured and file.value is None)
    return account


def read_pairs(data: OpenFile) -> Pairs:
    table, account = data.table, pair_columns(data, is_measured=data.file.has_bounds)
    is_stated = data.file.feature is not None or account.is_unclear
    if not account.is_unclear:
        ask_about_lists(account)
    if not data.file.group:
        _choose_value(account, is_stated)
    account.close("beside the gene and the feature")
    title = title_column(account)
    rows = table.read(account.roles | ({} if title is None else {"title": title}))
    if title is not None:
        data.name_features(rows["feature"], rows.pop("title"))
    if data.file.group:
        return _shared_in_groups(data, rows)

    for role in () if data.file.list_separator == "none" else ("gene", "feature"):
        if table.list_pattern or rows[role].cat.categories.str.contains("[,;| ]").any():
            rows = exploded(rows, role, table.list_pattern or split_accessions)
    pairs = resolved(rows := with_features(rows, data), data)
    if "value" not in rows:
        return pairs
    kept = pairs.genes >= 0
    values = table.numbers(rows["value"][kept], account.roles["value"])
    return Pairs(pairs.genes[kept], pairs.features[kept], values)


def _choose_value(account: Account, is_stated: bool) -> None:
    """Once the study names the features, only a column that judges each pair is in question."""
    table, candidates = account.table, value_columns(account)
    if is_stated and not account.data.file.has_bounds:
        lone_flag = account.of_kind("binary", "yes/no") if len(table.usable) == 3 else []
        judging = {*account.headed(headers.WEIGHT), *lone_flag}
        candidates = [j for j in candidates if j in judging or headers.holds_chances(table, j)]
    choose_value(account, "value", candidates, chances_first=True)


def _shared_in_groups(data: OpenFile, rows: pd.DataFrame) -> Pairs:
    table, names = data.table, data.names
    rows = with_features(rows, data)
    rows = rows[~per_cell(rows["group"], table.is_missing)]
    ours = names.genes_of(rows["gene"]) != UNKNOWN
    table.log.note(
        f"Took the features of each group for the study's genes in {counted(ours.sum(), 'row')}."
    )
    members = rows.loc[ours if ours.any() else slice(None), ["gene", "group"]].drop_duplicates()
    features = rows[["group", "feature"]].drop_duplicates()
    if members["group"].value_counts().mul(features["group"].value_counts()).sum() > limits.ROWS:
        raise table.log.error(f"its groups give over {limits.ROWS:,} pairs, the limit")
    shared = members.merge(features)
    return resolved(shared.assign(gene=shared["gene"].cat.remove_unused_categories()), data)


def read_sets(table: Table) -> pd.DataFrame:
    """The `feature`, `title` and `gene` of each member of a GMT file's sets, indexed by line."""
    sets: list[tuple[pa.Array, np.ndarray]] = []
    titles, members, lines = sets.copy(), [], []
    for rows in table.blocks():
        table.refuse_short(rows, 2)
        places, cells = rows.tails(2)
        for column, found in enumerate([sets, titles]):
            distinct, codes = encode(rows.grid([column]))
            found.append((distinct, codes[places]))
        members.append(encode(cells))
        lines.append(rows.lines[places])
        table.log.limit(sum(map(len, lines)), limits.ROWS, "members of sets")
    listed = pd.DataFrame(
        {"feature": categorical(sets), "title": categorical(titles), "gene": categorical(members)},
        np.concatenate(lines),
    )
    listed = listed[listed["gene"] != ""]
    if listed.empty:
        raise table.log.error(
            "lists no gene; a row of GMT holds a name, a description and then genes, with tabs "
            "between"
        )
    # Enrichr may follow a gene with its weight.
    genes = listed["gene"].cat
    bare = genes.categories.str.replace(r",\d\.\d+$", "", regex=True)
    if bare.equals(genes.categories):
        return listed
    return listed.assign(gene=from_codes(bare, genes.codes.to_numpy()))


def with_features(rows: pd.DataFrame, data: OpenFile) -> pd.DataFrame:
    blank = per_cell(rows["feature"], data.table.is_missing)
    if blank.all():
        raise data.log.error("is empty: no row has a feature")
    data.log.drop(rows["gene"][blank], "the feature's cell is blank")
    return rows[~blank]


def resolved(rows: pd.DataFrame, data: OpenFile) -> Pairs:
    features = rows["feature"]
    if features.cat.categories.str.lower().has_duplicates:
        texts = features.cat.categories.tolist()
        spellings = {text.casefold(): text for text in reversed(texts)}
        merged = len(texts) - len(spellings)
        data.log.note(
            f"Merged {counted(merged, 'feature')} with another that differs only in case."
        )
        features = rewritten(features, lambda text: spellings[text.casefold()])
    return Pairs(data.names.resolve([rows["gene"]], data.log)[0], features.array)
