"""The manual's links lead somewhere, and its lists keep up with the project."""

import re
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md"), *(ROOT / "ml").rglob("*.md")])
PRODUCT = (".ci", "deploy", "hearken", "ml", "scripts", "static", "templates", "webapp", "workers")
MARKDOWN = MarkdownIt("commonmark").enable("table")


def text_of(page):
    return page.read_text(encoding="utf-8")


def links_in(page):
    """Where its links and pictures lead, other than to another site."""
    targets = [
        part.attrs.get("href") or part.attrs.get("src")
        for token in MARKDOWN.parse(text_of(page))
        for part in token.children or ()
    ]
    return [target for target in targets if target and "://" not in target]


def anchors_in(page):
    """As GitHub makes them from headings."""
    tokens = MARKDOWN.parse(text_of(page))
    headings = [tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, folder, page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else page
    return target.is_file() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_resolves(page):
    assert [link for link in links_in(page) if not leads_somewhere(link, page.parent, page)] == []


def test_every_page_that_the_product_names_exists():
    files = [file for folder in PRODUCT for file in (ROOT / folder).rglob("*") if file.is_file()]
    files += [ROOT / "pyproject.toml", ROOT / "start", ROOT / "start.cmd"]
    named = {
        (file.relative_to(ROOT).as_posix(), link.decode())
        for file in files
        if file.suffix not in {".pyc", ".safetensors"}
        for link in re.findall(rb"docs/[\w/-]+\.md(?:#[\w-]+)?", file.read_bytes())
    }
    assert named
    assert [(file, link) for file, link in named if not leads_somewhere(link, ROOT)] == []


def test_the_index_lists_every_page():
    listed = {DOCS / link for link in links_in(DOCS / "README.md")}
    assert set(DOCS.glob("*/*.md")) - listed == set()


def names_in_tables(page):
    rows = [line for line in text_of(page).splitlines() if line.startswith("|")]
    return set(re.findall(r"`([^`]+)`", "\n".join(rows)))


def test_every_direct_dependency_has_its_terms():
    project = PYPROJECT["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    needed = {Requirement(need).name for group in groups for need in group} - {project["name"]}
    assert needed - names_in_tables(DOCS / "server/licences.md") == set()


def test_the_architecture_has_the_layers_that_are_enforced():
    contracts = PYPROJECT["tool"]["importlinter"]["contracts"]
    (layers,) = [c["layers"] for c in contracts if c.get("containers") == ["webapp"]]
    table = text_of(DOCS / "reference/architecture.md").split("| Apps |")[1].split("\n\n")[0]
    described = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    assert described == [layer.split(" | ") for layer in layers if layer not in {"wsgi", "urls"}]
