"""Time a finished run's report in Chromium.

Usage: python benchmarks/report_speed.py DIR
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import genefunc

SEARCH = """query => {
  const [box, start] = [document.getElementById("query"), performance.now()];
  box.value = query;
  box.dispatchEvent(new Event("input"));
  document.getElementById("hits").getBoundingClientRect();
  return performance.now() - start;
}"""
SHOWN = (
    "address => decodeURIComponent(document.body.dataset.shown) === address && performance.now()"
)


def time_browser(report: Path, gene: str, term: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((report / "index.html").as_uri())
        print(f"opening: {page.wait_for_function(SHOWN, arg='').json_value() / 1000:.2f} s")
        slowest = max(
            page.evaluate(SEARCH, query) for query in ("a", "cell cycle", "kinaze", gene, term)
        )
        print(f"slowest search: {slowest / 1000:.2f} s")
        for path in (f"gene/{gene}", f"term/{term}", f"why/{gene}/{term}", "predictions"):
            address = f"#/{path}"
            start = page.evaluate("a => (location.hash = a, performance.now())", address)
            end = page.wait_for_function(SHOWN, arg=address).json_value()
            print(f"{address}: {(end - start) / 1000:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder.absolute()
    gene, term = genefunc.open_answers(folder).predictions().iloc[0][["gene", "term"]]
    size = sum(file.stat().st_size for file in (folder / "report").rglob("*"))
    print(f"size: {size / 1e6:.0f} MB")
    time_browser(folder / "report", gene, term)


if __name__ == "__main__":
    main()
