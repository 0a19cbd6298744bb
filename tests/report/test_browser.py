import csv
import shutil

import pandas as pd
import pytest
from studies import AWKWARD_NAMES, gene, term

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def report(answers, tmp_path_factory):
    """The report as it is after being zipped and sent."""
    folder = tmp_path_factory.mktemp("sent")
    archive = shutil.make_archive(folder / "report", "zip", answers.results.folder / "report")
    shutil.unpack_archive(archive, folder / "a folder")
    return folder / "a folder"


@pytest.fixture
def page(browser, report):
    page, faults = browser.new_page(offline=True), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.goto((report / "index.html").as_uri())
    wait_for(page, "")
    yield page
    assert not faults and page.evaluate("window.ran") is None
    page.close()


def open_report(page, answers):
    page.goto((answers.results.folder / "report/index.html").as_uri())
    wait_for(page, "")


def wait_for(page, address):
    page.wait_for_function(
        "a => decodeURIComponent(document.body.dataset.shown) === a", arg=address
    )
    assert not page.locator("[role=alert]").all_inner_texts()


def visit(page, address):
    page.evaluate("address => { location.hash = address; }", address)
    wait_for(page, address)


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()


def saved_table(page, title):
    button = section(page, title).get_by_text("Download TSV").last
    return pd.read_csv(download(page, button), sep="\t")


def test_the_overview_has_its_figures_tables_and_methods(page, report):
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    for link in page.locator(".saves a").all():
        assert (report / link.get_attribute("href")).stat().st_size > 100
    assert page.locator("[data-table=summary] tbody tr").count() == 5
    assert "10.1186/gb-2008-9-s1-s3" in page.inner_text("#methods")


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("sym1", f"#/gene/{gene(1)}"),
        ("ALPHA", f"#/gene/{gene(1)}"),
        (term(7), f"#/term/{term(7)}"),
        ("process 10", f"#/term/{term(10)}"),
        ("twin", "#/search/twin"),
    ],
)
def test_search(page, answers, query, address):
    page.fill("#query", query)
    names = page.locator("#hits b").all_inner_texts()
    assert names == answers.search(query)["name"][:10].tolist()
    page.press("#query", "Enter")
    wait_for(page, address)


def test_each_view_gives_the_answers_that_python_gives(page, answers):
    best = answers.unannotated().iloc[0]
    visit(page, "#/unannotated")
    page.locator("#view tbody a").first.click()
    wait_for(page, f"#/gene/{best['gene']}")
    shown, expected = saved_table(page, "Predicted"), answers.gene(best["gene"]).predicted
    assert shown["Term ID"].tolist() == expected["term"].tolist()
    assert shown["Probability"].tolist() == pytest.approx(expected["probability"], rel=1e-3)

    visit(page, f"#/term/{best['term']}")
    shown, expected = saved_table(page, "Candidates"), answers.term(best["term"]).candidates
    assert shown["Gene ID"].tolist() == expected["gene"].tolist()
    assert (shown["Status"] == "known").tolist() == expected["known"].tolist()

    visit(page, f"#/why/{best['gene']}/{best['term']}")
    evidence = answers.evidence(best["gene"], best["term"])
    assert saved_table(page, "neighbours")["Gene ID"].equals(evidence.neighbours["gene"])
    assert saved_table(page, "Which datasets")["Dataset"].equals(evidence.datasets["dataset"])

    visit(page, "#/changes")
    assert saved_table(page, "Earlier")["Gene ID"].tolist() == [
        *answers.changes()["confirmed"].gene
    ]


def test_tables_sort_and_filter(page):
    visit(page, "#/terms")
    sizes = page.locator("#view tbody td:nth-child(3)")
    for reverse in (True, False):
        page.get_by_role("button", name="Known genes").click()
        shown = [int(text) for text in sizes.all_inner_texts()]
        assert shown == sorted(shown, reverse=reverse) and len(shown) == 11
    page.fill("#view input", term(12))
    assert page.locator("#view tbody a").all_inner_texts() == ["process 12"]


def test_figures_download_with_their_data(page, answers):
    visit(page, f"#/term/{term(7)}")
    net = section(page, "Local net")
    assert "process 7" in download(page, net.get_by_role("button", name="SVG")).read_text()
    data = pd.read_csv(download(page, net.get_by_role("button", name="Data")), sep="\t")
    expected = answers.term(term(7)).net.query("method == 'hier_mb'")
    assert data["auc_after"].tolist() == pytest.approx(expected["after"], abs=1e-3)

    page.evaluate("window.print = () => {}; null")
    net.get_by_role("button", name="PDF").click()
    page.emulate_media(media="print")
    assert page.is_visible("#sheet svg") and not page.is_visible("main")


def test_names_stay_text(page, answers, hostile):
    visit(page, f"#/gene/{gene(0)}")
    assert hostile["symbol"] in page.inner_text("#view h1")
    visit(page, f"#/term/{term(9)}")
    assert hostile["term"] in page.inner_text("#view h1")
    visit(page, "#/terms")
    table = pd.read_csv(download(page, page.locator("#view").get_by_text("Download TSV")), sep="\t")
    assert "'" + hostile["term"] in table["Term"].tolist()
    assert page.locator("#view img, #view script").count() == 0


def test_downloads_guard_names_as_the_files_do(page):
    cells = page.evaluate("names => names.map(spreadsheetCell)", list(AWKWARD_NAMES))
    assert next(csv.reader(["\t".join(cells)], delimiter="\t")) == list(AWKWARD_NAMES.values())


def test_a_not_is_marked_on_the_pages_of_the_gene_the_term_and_the_pair(page, doubted):
    answers, pseudo = doubted
    open_report(page, answers)
    visit(page, f"#/gene/{pseudo}")
    shown, expected = saved_table(page, "Ruled out"), answers.gene(pseudo).negated
    assert shown["Term ID"].tolist() == expected["term"].tolist()
    for name in map(term, (2, 4, 8, 13)):
        visit(page, f"#/term/{name}")
        assert saved_table(page, "Ruled out")["Gene ID"].tolist() == [pseudo]
        visit(page, f"#/why/{pseudo}/{name}")
        assert "NOT" in page.inner_text("#view h1") and "%" not in page.inner_text("#view")


def test_no_page_calls_another_tools_terms_known(page, imported):
    open_report(page, imported)
    best = imported.predictions().query("gene_annotations > 0").iloc[0]
    pair = best["gene"], best["term"]
    for address in ("", "terms", f"gene/{pair[0]}", f"term/{pair[1]}", f"why/{'/'.join(pair)}"):
        visit(page, f"#/{address}")
        assert "known" not in page.inner_text("main").lower()


def test_a_new_genome_has_its_forecast_its_terms_and_their_homologs(page, new_genome):
    answers, best = new_genome[0], new_genome[0].unannotated().iloc[0]
    open_report(page, answers)
    assert "0.47" in page.locator(".tile").first.inner_text()
    assert "Mus musculus" in page.inner_text("[data-table=species]")
    for address in ("#/terms", f"#/gene/{gene(299)}", "#/unannotated"):
        visit(page, address)
    page.locator("#view tbody a").first.click()
    wait_for(page, f"#/gene/{best['gene']}")
    shown, expected = saved_table(page, "Biological"), answers.gene(best["gene"]).predicted
    assert dict(shown[["Term ID", "Homolog ID"]].values) == dict(
        expected[["term", "homolog"]].values
    )

    visit(page, f"#/term/{term(2)}")
    shown, expected = saved_table(page, "Assigned to"), answers.term(term(2)).candidates
    assert shown["Gene ID"].tolist() == expected["gene"].tolist()
    assert shown["Status"].str.startswith("assigned").tolist() == expected["assigned"].tolist()

    visit(page, f"#/why/{expected['gene'][0]}/{term(2)}")
    shown = saved_table(page, "Homologs that have")
    expected = answers.evidence(expected["gene"][0], term(2)).homologs
    assert shown["Homolog ID"].tolist() == expected["homolog"].tolist()
    assert shown["Evidence code"].tolist() == expected["evidence"].tolist()
    assert shown["Identity"].tolist() == pytest.approx(expected["identity"], abs=0.006)
