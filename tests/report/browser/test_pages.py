import pytest
from browsing import column, main_addresses, open_report, saved_table, table, visit, wait_for
from studies import gene, term

from genefunc.report.left_out import left_out
from genefunc.report.probabilities import event_in_words

pytestmark = pytest.mark.browser


def test_the_overview_leads_with_predictions_and_leaves_comparisons_to_their_page(page):
    assert len(column(page, "strongest", "Probability")) == 10
    assert "How far to trust it" in page.inner_text("main") and "Paired" not in page.inner_text(
        "main"
    )
    visit(page, "#/accuracy")
    assert len(column(page, "summary", "Method")) == 5
    visit(page, "#/methods")
    assert "Gene Ontology" in page.inner_text("#methods")
    assert "10.1186/gb-2008-9-s1-s3" in page.inner_text("#methods")


def test_what_was_left_out_is_counted_and_listed(page, answers):
    visit(page, "#/methods")
    lost = left_out(answers.results)
    assert sum(map(int, column(page, "losses", "Items"))) == len(lost)
    table(page, "dropped").get_by_label("Filter by text").fill("GO:9999999")
    assert column(page, "dropped", "Input") == ["annotations"]


def test_every_page_says_what_its_probabilities_mean_and_hides_nothing_in_tooltips(page, answers):
    for address in main_addresses(answers):
        visit(page, address)
        text = page.text_content("main")
        assert event_in_words(answers.results) in text or "Probability" not in text, address
        assert "novel" not in text and page.locator("[title]").count() == 0


def test_each_view_gives_the_answers_that_python_gives(page, answers):
    best = answers.unannotated().iloc[0]
    visit(page, "#/unannotated")
    page.locator("#view tbody a").first.click()
    wait_for(page, f"#/gene/{best['gene']}")
    shown, expected = saved_table(page, "predicted"), answers.gene(best["gene"]).predicted
    assert shown["Term ID"].tolist() == expected["term"].tolist()
    assert shown["Probability"].tolist() == pytest.approx(expected["probability"], rel=1e-3)

    visit(page, f"#/term/{best['term']}")
    shown, expected = saved_table(page, "candidates"), answers.term(best["term"]).candidates
    assert shown["Gene ID"].tolist() == expected["gene"].tolist()
    assert (shown["Status"] == "known").tolist() == expected["known"].tolist()

    visit(page, f"#/why/{best['gene']}/{best['term']}")
    evidence = answers.evidence(best["gene"], best["term"])
    assert saved_table(page, "voters")["Gene ID"].equals(evidence.neighbours["gene"])
    shown, moved = saved_table(page, "effects"), evidence.datasets.query("share > 0")
    assert shown["Source"][: len(moved)].tolist() == moved["dataset"].tolist() != []

    visit(page, "#/changes")
    changes = answers.changes()
    expected = changes["confirmed"].query("most_specific")
    assert saved_table(page, "confirmed")["Gene ID"].tolist() == expected["gene"].tolist()
    assert changes["summary"]["before"].item() in page.inner_text(".lead")
    assert column(page, "annotations-lost", "Gene") == ["Sym7"]


def test_names_stay_text(page, answers, hostile):
    visit(page, f"#/gene/{gene(0)}")
    assert hostile["symbol"] in page.inner_text("#view h1")
    visit(page, f"#/term/{term(9)}")
    assert hostile["term"] in page.inner_text("#view h1")
    visit(page, "#/terms")
    assert "'" + hostile["term"] in saved_table(page, "terms")["Term"].tolist()
    visit(page, "#/search/%3Cimg%20src=x%20onerror=window.ran=1%3E")
    page.fill("#query", "<")
    assert page.locator("img, #view script, #hits script").count() == 0


def test_a_not_is_marked_on_the_pages_of_the_gene_the_term_and_the_pair(page, doubted):
    answers, pseudo = doubted
    open_report(page, answers)
    visit(page, f"#/gene/{pseudo}")
    shown, expected = saved_table(page, "negated"), answers.gene(pseudo).negated
    assert shown["Term ID"].tolist() == expected["term"].tolist()
    for name in map(term, (2, 4, 8, 13)):
        visit(page, f"#/term/{name}")
        assert saved_table(page, "negated")["Gene ID"].tolist() == [pseudo]
        visit(page, f"#/why/{pseudo}/{name}")
        assert "NOT" in page.inner_text("#view h1") and "%" not in page.inner_text("#view")


def test_no_page_calls_another_tools_terms_known(page, imported):
    open_report(page, imported)
    for address in main_addresses(imported):
        visit(page, address)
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
    shown, expected = saved_table(page, "biological_process"), answers.gene(best["gene"]).predicted
    assert dict(shown[["Term ID", "Homolog ID"]].values) == dict(
        expected[["term", "homolog"]].values
    )

    assert dict(shown[["Term ID", "Since then"]].values) == dict(
        expected[["term", "outcome"]].values
    )

    visit(page, f"#/term/{term(2)}")
    shown, expected = saved_table(page, "genes"), answers.term(term(2)).candidates
    assert shown["Gene ID"].tolist() == expected["gene"].tolist()
    assert shown["Status"].str.startswith("assigned").tolist() == expected["assigned"].tolist()

    visit(page, f"#/why/{expected['gene'][0]}/{term(2)}")
    shown = saved_table(page, "homologs")
    expected = answers.evidence(expected["gene"][0], term(2)).homologs
    assert shown["Homolog ID"].tolist() == expected["homolog"].tolist()
    assert shown["Evidence code"].tolist() == expected["evidence"].tolist()
    assert shown["Identity"].tolist() == pytest.approx(expected["identity"], abs=0.006)
