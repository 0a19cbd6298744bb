import csv

import pandas as pd
import pytest
from openpyxl import load_workbook
from studies import AWKWARD_NAMES

from genefunc.output.spreadsheet import write_tsv, write_unquoted
from genefunc.output.workbook import write_sheet

PLAIN = ["SEPT2", "5'-nucleotidase", 'the "x" gene', "#1", "a=b", "(+)-abscisic acid"]


@pytest.mark.parametrize("write", [write_tsv, write_unquoted])
def test_a_reader_that_takes_off_quotes_finds_each_name_as_text(tmp_path, write):
    names = [*AWKWARD_NAMES, *PLAIN, None]
    write(path := tmp_path / "table.tsv", pd.DataFrame({"=name": names, "next": "cell"}))
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t"))
    if write is write_tsv:
        assert rows.pop(0) == ["'=name", "next"]
    assert rows == [[name, "cell"] for name in [*AWKWARD_NAMES.values(), *PLAIN, ""]]


def test_a_table_is_written_as_pandas_writes_it(tmp_path):
    table = pd.DataFrame(
        {
            "text": ['a "b"', None, "é"],
            "number": [1 / 3, None, 1e-9],
            "count": pd.array([1, None, 12345678], "Int32"),
            "mark": [True, False, True],
        }
    )
    for rows in (table, table[:0]):
        write_tsv(path := tmp_path / "table.tsv", rows)
        assert path.read_text("utf-8") == rows.to_csv(sep="\t", index=False, float_format="%.4g")


def test_a_workbook_has_no_formula_and_no_error_cell(tmp_path):
    table = pd.DataFrame({"name": [*AWKWARD_NAMES, *PLAIN], "number": -1.5})
    write_sheet(tmp_path / "book.xlsx", table, "names")
    rows = load_workbook(tmp_path / "book.xlsx")["names"].iter_rows(min_row=2)
    assert {(name.data_type, number.value) for name, number in rows} == {("s", -1.5)}
