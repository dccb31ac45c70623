import re

import pytest
from doc_examples import PAGES, ROOT, markdown


def anchors_of(page):
    """As GitHub makes them from the headings."""
    blocks = markdown(page)
    headings = [blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and anchor of each link within the repository."""
    for token in (token for block in markdown(page) for token in block.children or ()):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and "://" not in address:
            name, _, anchor = address.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_scripts_exist(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    scripts = re.findall(r"\b(?:benchmarks|scripts|tests)/[\w/]+\.\w+", page.read_text("utf-8"))
    assert broken + [name for name in scripts if not (ROOT / name).exists()] == []


def test_every_page_is_linked_from_another():
    linked = {file for page in PAGES for file, _ in links_of(page) if file != page}
    assert [page.name for page in PAGES if page.parent.name == "docs" and page not in linked] == []
