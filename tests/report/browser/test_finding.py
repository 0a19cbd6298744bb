"""Search, and addresses."""

import pytest
from browsing import column, open_report, visit, wait_for
from studies import gene, term

pytestmark = pytest.mark.browser


def enter(page, query):
    page.fill("#query", query)
    page.press("#query", "Enter")


def test_a_whole_name_opens_its_page_and_a_synonym_is_said_to_be_one(page, answers):
    for query, address, remark in [
        ("sym1", f"#/gene/{gene(1)}", ""),
        ("process 10", f"#/term/{term(10)}", ""),
        ("ALPHA", f"#/gene/{gene(1)}", "a synonym of Sym1"),
        (" go_0000007", f"#/term/{term(7)}", ""),
        (f"{gene(2)}.14", f"#/gene/{gene(2)}", "a version of the ID of Sym2"),
    ]:
        enter(page, query)
        wait_for(page, address)
        said = " ".join(page.locator("#view .warning").all_inner_texts())
        assert remark in said and bool(said) == bool(remark)
    enter(page, "twin")
    wait_for(page, "#/search/twin")
    assert "several meanings" in page.inner_text("h1")
    assert column(page, "search", "Name")[:2] == ["Sym1", "Sym2"]


def test_any_other_query_is_not_in_the_study_and_gets_near_matches(page):
    for query, nearest in [
        ("alph", "Sym1"),
        ("Sym2999", "Sym299"),
        ("kinases", "protein kinase activity"),
        ("kinaze", "protein kinase activity"),
        ("apoptosis", "apoptotic process"),
        ("potassium channel", "ion channel activity"),
    ]:
        enter(page, query)
        wait_for(page, f"#/search/{query.replace(' ', '%20')}")
        assert "is not in this study" in page.inner_text("h1")
        assert column(page, "search", "Name")[0] == nearest


def test_the_search_box_is_a_combobox_that_closes(page):
    box, options = page.get_by_role("combobox"), page.get_by_role("listbox").get_by_role("option")
    for key in ("Escape", "Tab"):
        box.fill(f"Sym2{len(key)}")
        assert box.get_attribute("aria-expanded") == "true" and options.count() == 10
        box.press(key)
        assert box.get_attribute("aria-expanded") == "false" and options.count() == 0
    box.press("ArrowDown")
    assert box.get_attribute("aria-activedescendant") == options.first.get_attribute("id")
    box.press("Enter")
    wait_for(page, f"#/gene/{gene(23)}")
    box.fill("Sym4")
    options.first.click()
    wait_for(page, f"#/gene/{gene(4)}")
    page.get_by_role("listbox").wait_for(state="hidden")


def test_an_address_gives_its_page_or_a_true_message(page, answers, imported):
    known = answers.results.annotations.annotations.iloc[0]
    for address, said in [
        ("#/gene/sym7", gene(7)),
        ("#/term/process%2010", term(10)),
        ("#/gene/G00", "“G00” is not in this study"),
        ("#/term/GO%3", "“GO” is not in this study"),
        ("#/gene", "No gene was named"),
        (f"#/why/{gene(1)}/", "No term was named"),
        (f"#/why/{known['gene']}/{known['term']}", "already annotated"),
        ("#/unann", "No such page"),
        ("#/terms?terms.sort=-au&terms.rows=x&terms.aspect=no", "11 rows"),
    ]:
        visit(page, address)
        assert said in page.inner_text("#view"), address
    open_report(page, imported, "#/changes")
    assert "no earlier run" in page.inner_text("#view")
