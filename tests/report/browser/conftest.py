import shutil

import pytest
from browsing import wait_for


@pytest.fixture(scope="module")
def tab():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            offline=True
        )
        tab.set_default_timeout(20_000)
        yield tab


@pytest.fixture(scope="session")
def report(answers, tmp_path_factory):
    """The report as it is after being zipped and sent."""
    folder = tmp_path_factory.mktemp("sent")
    archive = shutil.make_archive(folder / "report", "zip", answers.results.folder / "report")
    shutil.unpack_archive(archive, folder / "a folder")
    return folder / "a folder"


@pytest.fixture
def page(tab, report):
    """The overview. A test fails if a script does, or if a user's text runs as one."""
    faults = []

    def note(fault):
        faults.append(str(fault))

    events = ("pageerror", "requestfailed", "console")
    for event in events:
        tab.on(event, note)
    tab.set_viewport_size({"width": 1200, "height": 600})
    tab.emulate_media(media="screen")
    tab.goto((report / "index.html").as_uri())
    wait_for(tab, "")
    yield tab
    for event in events:
        tab.remove_listener(event, note)
    assert not faults and tab.evaluate("window.ran") is None
