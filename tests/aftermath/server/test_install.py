"""The package as users get it, in an environment of its own."""

import subprocess
import sys
import venv

import pytest

from tests.aftermath.server.server import ROOT, serving, static_links, submit

pytestmark = pytest.mark.standalone


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_serves_the_demo_outside_the_checkout(tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    subprocess.run([programs / "pip", "install", "--quiet", source(tmp_path)], check=True)

    with (
        serving(
            "--demo", command=[programs / "aftermath"], AFTERMATH_DEMO_PASSWORD="a long way down"
        ) as server,
        server.browser(follow_redirects=True) as browser,
    ):
        home = submit(browser, "/accounts/login/", username="player1", password="a long way down")

        assert (home.url.path, home.status_code) == ("/", 200)
        assert {browser.get(link).status_code for link in static_links(home)} == {200}
