"""The manual, as pages of the site."""

import subprocess
import sys
import tomllib
from urllib.parse import urldefrag, urljoin

import pytest
from django.conf import settings
from selectolax.lexbor import LexborHTMLParser

from aftermath.help import guides
from tests.aftermath.server.server import ROOT
from tests.cast import client_for


def test_every_link_anchor_and_picture_leads_somewhere_with_no_account(client):
    pages, links = {}, ["/help/"]
    for link in links:
        address, anchor = urldefrag(link)
        if address not in pages:
            response = client.get(address)
            assert response.status_code == 200, link
            page = pages[address] = LexborHTMLParser(response.text).css_first("main")
            targets = (node.attrs["href"] for node in page.css("a"))
            links += [urljoin(address, to) for to in targets if not to.startswith("https:")]
            for picture in page.css("img"):
                assert client.get(picture.attrs["src"]).content.startswith(b"\x89PNG")
            assert not page.css("[style]")
        assert not anchor or pages[address].css_first(f'[id="{anchor}"]'), link

    listed = [node.attrs["href"] for node in pages["/help/"].css("li a")]
    assert listed[:2] == ["/help/players/", "/help/organisers/"]
    written = {f"/help/{file.stem}/" for file in settings.DOCS_DIR.glob("[a-z]*.md")}
    assert set(listed) == written


def test_no_link_between_guides_is_lost_to_a_wrong_name():
    for name, file in guides.guide_files().items():
        text = file.read_text()
        kept = guides.read_guide(name).html
        assert kept.count("<a ") + kept.count("<img ") == text.count("](") - text.count("](../"), (
            name
        )


def test_a_member_reads_the_same_guide(stranger):
    assert "<table>" in client_for(stranger).get("/help/organisers/").text


def test_html_stays_text_and_a_link_to_code_becomes_text(monkeypatch, tmp_path):
    text = "# A\n<b>x</b> [code](../a.py)\n\n## It's `so`\n## It's so\n\n| | n |\n|-|-:|\n|a|1|"
    (tmp_path / "trial.md").write_text(text)
    monkeypatch.setitem(guides.guide_files(), "trial", tmp_path / "trial.md")
    guide = guides.read_guide("trial")
    assert "<p>&lt;b&gt;x&lt;/b&gt; code</p>" in guide.html
    assert '<td class="number">1</td>' in guide.html
    assert guide.sections == [("its-so", "It's so"), ("its-so-1", "It's so")]


@pytest.mark.parametrize("path", ["nothing/", "pictures/none.png", "pictures/..", "pictures/%00"])
def test_what_is_not_in_the_manual_is_not_found(client, path):
    assert client.get(f"/help/{path}").status_code == 404


def test_the_docker_image_is_given_all_that_the_wheel_holds():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    folders = wheel["targets"]["wheel"]["force-include"]
    assert "docs" in folders
    assert {f"!{folder}" for folder in folders} <= set((ROOT / ".dockerignore").read_text().split())


@pytest.mark.slow
def test_start_up_does_not_load_markdown():
    code = "import django, sys; django.setup(); import aftermath.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert ("aftermath.help.guides" in loaded, "markdown_it" in loaded) == (True, False)
