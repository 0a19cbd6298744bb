"""Figures, and the layout on a phone and on paper."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from browsing import download, main_addresses, open_report, visit
from studies import term

pytestmark = pytest.mark.browser

SVG = "{http://www.w3.org/2000/svg}"

OUT_OF_SIGHT = """() => [...document.querySelectorAll("header a, main :is(td, svg, select)")]
  .filter((node) => node.getBoundingClientRect().right > innerWidth)
  .map((node) => node.outerHTML)"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("main text")].map((text) => {
  const { a, b } = text.getScreenCTM();
  return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
}))"""
OVERLAPS = """(drawing) => {
  const all = (tag) => [...drawing.querySelectorAll(tag)];
  const isBehind = (path) => Array.from({ length: path.getTotalLength() - 1 })
    .some((_, at) => all("rect").some((box) => box.isPointInFill(path.getPointAtLength(at + 0.5))));
  const end = (node) => node.getBBox().x + node.getBBox().width;
  const sticksOut = (text) => end(text) > end(text.parentNode.firstChild);
  return [...all("path").filter(isBehind), ...all("text").filter(sticksOut)].length;
}"""


@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (703, "print")])
def test_every_page_fits_a_phone_and_a4(page, answers, new_genome, width, media):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    for study in (answers, new_genome[0]):
        open_report(page, study)
        for address in main_addresses(study):
            visit(page, address)
            assert not page.evaluate(OUT_OF_SIGHT), address
            assert page.evaluate(SMALLEST_TEXT) >= 10, address


def test_a_saved_figure_stands_alone_with_its_title_and_whole_names(page, answers):
    name = answers.results.annotations.annotations.query(f"term == '{term(8)}'")["gene"].iloc[0]
    visit(page, f"#/gene/{name}")
    saved = download(page, page.get_by_role("button", name="SVG")).read_text()
    root = ElementTree.fromstring(saved)
    texts = [text.text for text in root.iter(f"{SVG}text")]
    assert texts[0] == f"{answers.gene(name).symbol}: biological process"
    assert set(answers.terms.at[term(8), "name"].split()) < set(" ".join(texts).split())
    paints = re.findall(r'(?:fill|stroke)="(.*?)"', saved)
    assert all(re.fullmatch("none|#[0-9a-f]{6}", paint) for paint in paints)
    assert not re.search("href|style|class", saved)


def test_no_line_runs_behind_a_box_and_no_name_leaves_one(page, answers):
    visit(page, f"#/term/{term(2)}?net=hier_bfs")
    net = page.locator("figure").last
    assert net.locator("path").count() > net.locator("rect").count() - 1, "needs a second parent"
    assert not net.locator("svg").evaluate(OVERLAPS)

    data = pd.read_csv(download(page, net.get_by_role("button", name="Data")), sep="\t")
    expected = answers.term(term(2)).net.query("method == 'hier_bfs'")
    assert data["auc_after"].tolist() == pytest.approx(expected["after"], abs=1e-3)
    page.evaluate("window.print = () => {}; null")
    net.get_by_role("button", name="PDF").click()
    page.emulate_media(media="print")
    assert page.is_visible("#sheet svg") and not page.is_visible("main")


def test_the_written_charts_are_files_too(page, report):
    visit(page, "#/accuracy")
    drawing, data = (report / a.get_attribute("href") for a in page.locator(".saves a").all())
    points = ElementTree.parse(drawing).findall(f"{SVG}g//{SVG}circle")
    rows = pd.read_table(data).query("aspect != 'all' and size_class != 'all'")
    heights = [float(point.get("cy")) for point in reversed(points)][: len(rows)]
    assert rows["auc"].corr(pd.Series(heights, rows.index)) == pytest.approx(-1, abs=1e-4)
