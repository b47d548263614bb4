"""The package as users get it, in an environment of its own."""

import re
import subprocess
import sys
import tomllib
import venv

import pytest

from aftermath.server.static_files import all_looks
from tests.aftermath.server.server import ROOT, serving, static_links, submit

pytestmark = pytest.mark.slow


def wheel_with_the_lowest_versions(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    stated = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [next(folder.glob("*.whl")), *(line.replace(">=", "==", 1) for line in stated)]


def links_on(page):
    return set(re.findall(r'<a [^>]*href="(/[^"#?]+)', page.text))


def git_url(folder):
    return [f"git+{ROOT.as_uri()}"]


@pytest.mark.parametrize("source", [wheel_with_the_lowest_versions, git_url])
def test_an_install_serves_the_demo_outside_the_checkout(tmp_path, source):
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *source(tmp_path)], check=True)

    with (
        serving(
            "--demo", command=[programs / "aftermath"], AFTERMATH_DEMO_PASSWORD="a long way down"
        ) as server,
        server.browser(follow_redirects=True) as browser,
    ):
        home = submit(browser, "/accounts/login/", username="player1", password="a long way down")

        assert (home.url.path, home.status_code) == ("/", 200)
        assert {browser.get(link).status_code for link in static_links(home)} == {200}
        [looks] = (link for link in static_links(home) if "/looks." in link)
        assert browser.get(looks).content == all_looks()
        campaigns = [browser.get(link) for link in links_on(home)]
        further = {link for page in campaigns for link in links_on(page)}
        assert len(further) > 20
        assert {browser.get(link).status_code for link in further} == {200}

        guide = browser.get("/help/players/")
        picture = re.search(r'<img src="(/help/[^"]+)', guide.text)[1]
        assert browser.get(picture).content.startswith(b"\x89PNG")
