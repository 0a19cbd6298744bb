"""Tables below the level of a study, with Python's writer of CSV and pandas as the oracles."""

import csv
import gzip
import io
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from handmade import refused, text
from openpyxl import Workbook

from genefunc.readers import limits
from genefunc.readers.tables import lines
from genefunc.readers.tables.plain import open_log, open_plain
from genefunc.readers.tables.table import Table
from genefunc.study.files import TableFile


@pytest.fixture
def table(tmp_path):
    def opened(content, name="table.txt", known=None, **options):
        path = tmp_path / name
        content(path) if callable(content) else path.write_text(content)
        knows = known and (lambda cells: np.isin(cells, known))
        return Table(TableFile(path=path, **options), open_log(path), knows)

    return opened


def by_line(table):
    read = table.read({str(j): j for j in range(table.width)})
    return {line: list(cells) for line, *cells in read.itertuples()}


def numbers_of(table, columns):
    parts = [table.values(rows, columns, False) for rows in table.blocks()]
    assert not any(bad.any() for _, bad in parts)
    return np.concatenate([values for values, _ in parts])


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("block", [700, 60_000])
def test_what_a_csv_writer_wrote_is_read_with_its_lines(
    table, monkeypatch, separator, quoting, block
):
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", block)
    rng = random.Random(0)
    notes = ["plain", "a, b", "a; b", '5" end', '"quoted"', '"a", "b"', "é", "007", "NA"]
    notes += [""] * (separator != " ")
    writer = csv.writer(saved := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerow(["gene", "note", "domain"])
    expected = {}
    for n in range(200):
        row = [f"G{n:03d}", "two\nlines" if n % 70 == 9 else rng.choice(notes), f"PF{n:05d}"]
        expected[saved.getvalue().count("\n") + 1] = [cell.replace("\n", " ") for cell in row]
        writer.writerow(row)
    assert by_line(table(saved.getvalue())) == expected


@pytest.mark.parametrize("last", [("G9", "x", "y"), ("G9", "x")])
def test_stray_quotes_between_tabs_are_characters(table, last):
    rows = [("G1", '"open', "a"), ("G2", "b", "c"), ("G3", 'close"', "d"), ("G4", "e", "f"), last]
    read = by_line(table(text(*rows), header=False))
    assert list(read.values()) == [[*row, ""][:3] for row in rows]
    assert by_line(table(text(("G1", '"=1+1" x'), ("G2", '"y"')))) == {
        1: ["G1", '"=1+1" x'],
        2: ["G2", "y"],
    }


def test_an_open_quote_in_csv_swallows_no_row(table):
    with refused("line 3: a quoted cell"):
        table('gene,note\nG1,a\nG2,"b\nG3,c\nG4,"d, e"\nG5,f\nG6,g\n')


@pytest.mark.parametrize("known", [None, ["TF", "NA", "ALB", "G001", "G002", "G003"]])
@pytest.mark.parametrize("gene", ["TF", "NA"])
@pytest.mark.parametrize("rest", [(), ("PF00405",), ("0.5",), ("0.5", "2"), ("ALB",)])
@pytest.mark.parametrize("others", [["ALB", "INS", "TTR"], ["G001", "G002", "G003"]])
def test_a_gene_that_looks_like_a_word_is_data(table, gene, rest, others, known):
    read = by_line(table(text(*((name, *rest) for name in [gene, *others])), known=known))
    assert [row[0] for row in read.values()] == [gene, *others]


@pytest.mark.parametrize("known", [None, ["TF", "FOS", "JUN"]])
def test_tf_beside_target_is_a_header(table, known):
    content = text(("TF", "target"), ("FOS", "JUN"), ("JUN", "TF"), ("TF", "FOS"))
    assert table(content, known=known).names == ["TF", "target"]


def test_a_commented_header_skips_no_row(table):
    opened = table("## made today\n#query\tscore\nG1\t1\nG2\t2\n## 2 queries\n")
    assert (opened.names, list(by_line(opened))) == (["query", "score"], [3, 4])
    assert not opened.log.source.notes


def test_text_may_be_named_xls(table):
    assert list(by_line(table("gene\tdomain\nG1\tPF1\n", "report.xls"))) == [2]
    with refused("save it as .xlsx"):
        table(lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0"), "old.xls")


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
@pytest.mark.parametrize(("name", "save"), [("t.xlsx", "to_excel"), ("t.parquet", "to_parquet")])
def test_stored_numbers_are_taken_as_they_are(table, name, save, options):
    frame = pd.DataFrame(
        {
            "u": [1.234, np.nan, -999, np.inf],
            "n": [1, 2, 3, 4],
            "entrez": 123456789012 + np.arange(4),
        },
        pd.Index(["G1", "NA", "G3", "G4"], name="gene"),
    )
    options = options | {
        "content": getattr(frame.reset_index(), save),
        "name": name,
        "missing": -999,
    }
    first, second = table(**options), table(**options)
    columns = {name: first.column(name) for name in ("gene", "entrez", "u", "n")}
    expected = [[1.234, 1], [np.nan, 2], [np.nan, 3], [np.nan, 4]]
    np.testing.assert_array_equal(numbers_of(first, [columns["u"], columns["n"]]), expected)
    read = second.read(columns)
    assert read["gene"].tolist() == frame.index.tolist()
    assert read["entrez"].tolist() == frame["entrez"].astype(str).tolist()
    assert second.numbers(read["u"], columns["u"])[0] == 1.234


def test_a_parquet_list_of_decimals_is_a_column_each(table):
    vectors = np.random.default_rng(0).normal(size=(5, 3)).astype(np.float32)
    opened = table(pd.DataFrame({"v": list(vectors)}, list("abcde")).to_parquet, "t.parquet")
    assert opened.names == ["", "v 1", "v 2", "v 3"]
    np.testing.assert_array_equal(numbers_of(opened, [1, 2, 3]), vectors)


def test_sheets_with_one_header_need_a_choice(table):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("more")):
        for row in [["gene", "domain"], [sheet.title, "PF1"]]:
            sheet.append(row)
    with refused("same header in several sheets"):
        table(book.save, "t.xlsx")
    book.active["A1"] = "notes"
    with refused("no column 'gene'.*Only the first sheet"):
        table(book.save, "t.xlsx").column("gene")
    assert by_line(table(book.save, "t.xlsx", sheet="more")) == {2: ["more", "PF1"]}


@pytest.mark.parametrize(
    ("limit", "tail"),
    [
        ("IDLE_LINES", "\n"),
        ("IDLE_LINES", ",,\n"),
        ("IDLE_BYTES", "# comment\n"),
        ("LINE_CHARACTERS", "x"),
        ("LINES", "G2\tb\n"),
        ("CELLS", "G2\tb\n"),
        ("SURPLUS_CELLS", "G2\tb\t\t\n"),
        ("COLUMNS", "\t"),
        ("ROWS", "gene\tdomain\n"),
    ],
)
def test_endless_text_is_refused_before_its_end(tmp_path, monkeypatch, limit, tail):
    monkeypatch.setattr(limits, limit, 1000)
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", 2000)
    content = text(("gene", "domain"), *[("G1", "a")] * 99) + "G1" + tail * 50_000 + "\n"
    # A reader that went on to the end would find the archive cut short.
    (path := tmp_path / "t.gz").write_bytes(gzip.compress((content * 9).encode())[:-8])
    with refused("has over 1,000 .*the limit"):
        by_line(open_plain(path))


@pytest.mark.parametrize(
    ("limit", "xml"),
    [
        ("WORKBOOK_BYTES", "<row></row>"),
        ("WORKBOOK_CELLS", '<row><c r="A1"/></row>'),
        ("LINE_CHARACTERS", "<c/>"),
    ],
)
def test_an_endless_workbook_is_refused_unparsed(tmp_path, monkeypatch, limit, xml):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 2000)
    monkeypatch.setattr(limits, limit, 1000)
    with zipfile.ZipFile(path := tmp_path / "t.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", xml * 5000)
    with refused("has over 1,000 .*the limit"):
        open_plain(path)
