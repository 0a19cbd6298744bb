"""Driving the report in a browser."""

import pandas as pd


def open_report(page, answers, address="#/"):
    page.goto((answers.results.folder / "report/index.html").as_uri() + address)
    wait_for(page, address)


def wait_for(page, address):
    page.wait_for_function(
        "path => document.body.dataset.shown === path", arg=address.split("?")[0]
    )


def visit(page, address):
    """Waits for the page itself, since the one before may have had the same path."""
    page.evaluate("a => { delete document.body.dataset.shown; location.hash = a; }", address)
    wait_for(page, address)


def table(page, name):
    return page.locator(f".table[data-name='{name}']")


def column(page, name, title):
    return table(page, name).locator(f'td[data-label="{title}"]').all_inner_texts()


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()


def saved_table(page, name):
    return pd.read_csv(download(page, table(page, name).get_by_text("Download TSV")), sep="\t")


def main_addresses(answers):
    """One page of each kind."""
    best = answers.predictions().sort_values("gene_annotations", kind="stable").iloc[-1]
    gene, term = best["gene"], best["term"]
    pages = ["predictions", "terms", "unannotated", "changes", "accuracy", "methods", ""]
    return [f"#/{path}" for path in [f"gene/{gene}", f"term/{term}", f"why/{gene}/{term}", *pages]]
