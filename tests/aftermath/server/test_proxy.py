"""The real server, sent the headers that an HTTPS proxy would send."""

import pytest

from tests.aftermath.server.server import serving

HOST = "aftermath.example.org"
TOKEN = "t" * 32


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("site")
    with serving(AFTERMATH_DATA=data, AFTERMATH_URL=f"https://{HOST}/") as server:
        yield server


def post(server, path, *, client="203.0.113.1", origin=f"https://{HOST}", **fields):
    headers = {
        "Host": HOST,
        "Origin": origin,
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": client,
        "Cookie": f"csrftoken={TOKEN}",
    }
    with server.browser(headers=headers) as browser:
        return browser.post(path, data={"csrfmiddlewaretoken": TOKEN, **fields})


def test_links_use_the_public_address_and_cookies_are_secure(server):
    response = post(server, server.first_account_path, username="ada", password="a long way down")

    assert f"https://{HOST}/accounts/first/" in server.output
    assert response.status_code == 302
    assert {cookie.name for cookie in response.cookies.jar if cookie.secure} == {
        "sessionid",
        "csrftoken",
    }
    assert "max-age" in response.headers["Strict-Transport-Security"]


def test_plain_http_is_redirected_except_for_the_health_check(server):
    with server.browser() as browser:
        assert browser.get("/accounts/").headers["Location"] == f"https://{HOST}/accounts/"
        assert browser.get("/healthz").status_code == 200


def test_other_hosts_and_origins_are_refused(server):
    with server.browser(headers={"Host": "example.com", "X-Forwarded-Proto": "https"}) as browser:
        assert browser.get("/accounts/login/").status_code == 400
    assert post(server, "/accounts/login/", origin="https://example.com").status_code == 403


def test_the_throttle_sees_each_client_and_not_the_proxy(server):
    def guess(client):
        return post(server, "/accounts/login/", client=client, username="bo", password="wrong")

    for _ in range(5):
        guess("203.0.113.7")

    assert guess("203.0.113.7").status_code == 429
    assert guess("203.0.113.99, 203.0.113.7").status_code == 429
    assert guess("203.0.113.8").status_code == 200
