import csv

import pytest
from browsing import column, saved_table, table, visit, wait_for
from studies import AWKWARD_NAMES, term

pytestmark = pytest.mark.browser


def test_back_and_reload_give_the_same_view_at_the_same_place(page):
    visit(page, address := f"#/term/{term(10)}")
    candidates = table(page, "candidates")
    candidates.get_by_label("Filter by text").fill("sym")
    candidates.get_by_label("Status").select_option("new")
    candidates.get_by_text("Filter by numbers").click()
    candidates.get_by_label("Rank, at most").fill("90")
    candidates.get_by_role("button", name="Gene", exact=True).click()
    candidates.get_by_text("Show more").click()
    table(page, "accuracy").get_by_label("Judged on").select_option(index=1)
    page.locator("section > .tools select").select_option("hier_bfs")
    link = candidates.locator("tbody tr").nth(60).locator("a").first
    link.scroll_into_view_if_needed()

    def seen():
        typed = "[...document.querySelectorAll('main input, main select')].map(one => one.value)"
        return page.inner_text("main"), page.evaluate(typed), page.evaluate("scrollY")

    before = seen()
    assert before[2] > 1000
    link.click()
    wait_for(page, link_target := page.evaluate("location.hash"))
    assert link_target != address and page.evaluate("scrollY") == 0
    for move in (page.go_back, page.reload):
        move()
        wait_for(page, address)
        assert seen() == before
    candidates.get_by_text("Reset").click()
    assert "candidates" not in page.url and "net=hier_bfs" in page.url


def test_numbers_are_filtered_by_ranges(page, answers):
    visit(page, f"#/term/{term(10)}?candidates.ranges=open")
    chances = answers.term(term(10)).candidates["probability"]
    for typed in ("0.25", "25", "25 %", "0,25"):
        page.get_by_label("Probability, at least").fill(typed)
        assert f"{(chances >= 0.25).sum()} rows · Probability: at least 25%" in page.inner_text(
            ".state"
        )
    page.get_by_label("Probability, at most").fill("x")
    assert "“x” is not a number" in page.inner_text(".state")
    empty = saved_table(page, "candidates")
    assert empty.empty and {"Gene ID", "Probability is"} < set(empty.columns)

    visit(page, "#/terms?terms.known-genes.from=10&terms.known-genes.to=30&terms.sort=known-genes")
    sizes = answers.terms["term_genes"]
    expected = sorted(sizes[sizes.between(10, 30)])
    assert [*map(int, column(page, "terms", "Known genes"))] == expected


def test_text_is_matched_only_where_it_is_seen_and_a_code_only_whole(page):
    visit(page, "#/terms")
    for typed, expected in [
        (term(12), ["process 12"]),
        ("000001", []),
        ("ion", ["ion channel activity"]),
        ("activity KINAS", ["protein kinase activity"]),
    ]:
        page.get_by_label("Filter by text").fill(typed)
        assert column(page, "terms", "Term") == expected


def test_broader_terms_fold_and_families_group_unless_a_filter_parts_them(page, answers):
    rows = answers.predictions().query("informativeness > 0")
    claims = rows[rows["folded_into"] == ""]
    families = claims[claims["family"] != ""]
    grouped = len(claims) - families.duplicated(["term", "family"]).sum()
    large = rows[rows["term_genes"] >= 40]
    assert len(rows) > len(claims) > grouped and len(large) > len(
        claims[claims["term_genes"] >= 40]
    )
    is_hosted = large.set_index(["gene", "folded_into"]).index.isin(
        [*zip(large.gene, large.term, strict=True)]
    )
    for settings, expected in [
        ("", grouped),
        ("predictions.families=off", len(claims)),
        ("predictions.families=off&predictions.fold=off", len(rows)),
        ("predictions.families=off&predictions.known-genes.from=40", (~is_hosted).sum()),
    ]:
        visit(page, f"#/predictions?{settings}")
        assert page.get_by_role("status").inner_text().endswith(f" {expected:,} rows")


def test_a_measure_from_few_genes_is_sorted_last(page):
    page.evaluate("study.terms.forEach((term, at) => { term.positives = at; })")
    visit(page, "#/terms?terms.sort=-auc")
    shown = saved_table(page, "terms").dropna(subset="AUC")
    expected = shown.assign(few=shown["True genes"] < 5).sort_values(
        ["few", "AUC"], ascending=[True, False]
    )
    assert expected["few"].nunique() == 2 and shown["AUC"].tolist() == expected["AUC"].tolist()


def test_downloads_keep_the_intervals_and_mark_the_right_method(page, answers):
    visit(page, "#/accuracy")
    for name in ("summary", "comparisons"):
        table(page, name).get_by_label("Judged on").select_option("cross-validated genes")
    rows = answers.results.read("evaluation", "summary").set_index("method")
    rows = rows.query("set == 'cross_validation' and aspect == 'all' and size_class == 'all'")
    marks = rows["optimistic"].map({True: "yes", False: "no"})
    summary = saved_table(page, "summary").set_index("Method")
    assert summary["Method is optimistic"].to_dict() == marks.to_dict() and marks.nunique() == 2
    assert summary["AUC, 95% low"].tolist() == pytest.approx(rows["auc_low"], abs=1e-3)
    tests = saved_table(page, "comparisons")
    for side in ("Method", "Against"):
        assert tests[f"{side} is optimistic"].tolist() == marks[tests[side]].tolist()


def test_downloads_guard_names_as_the_files_do(page):
    cells = page.evaluate("names => names.map(spreadsheetCell)", list(AWKWARD_NAMES))
    assert next(csv.reader(["\t".join(cells)], delimiter="\t")) == list(AWKWARD_NAMES.values())


def test_a_printed_table_has_all_its_rows_and_says_what_was_chosen(page, answers):
    visit(page, f"#/term/{term(10)}")
    page.emulate_media(media="print")
    last = len(answers.term(term(10)).candidates) - 1
    table(page, "candidates").locator("tbody tr").nth(last).wait_for()
    assert "Judged on: held-out genes" in table(page, "accuracy").inner_text()
