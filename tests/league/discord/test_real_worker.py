import re
import time

import pytest

from tests.aftermath.server.server import serving, submit
from tests.league.discord.stand_in import ADDRESS, HANGS, TOKEN, discord_stand_in


def until(happened):
    deadline = time.monotonic() + 90
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.slow
def test_serve_starts_posting_once_a_channel_is_linked_and_a_hang_holds_up_no_export(tmp_path):
    with discord_stand_in() as discord:
        settings = {"AFTERMATH_DISCORD_URL": discord.url, "no_proxy": "127.0.0.1"}
        with serving(AFTERMATH_DATA=tmp_path, **settings) as server, server.browser() as browser:
            submit(browser, server.first_account_path, username="ada", password="a long way down")
            home = submit(browser, "/campaigns/new/", name="Sump", ruleset="necromunda").headers[
                "location"
            ]
            submit(browser, f"{home}discord/", secret=ADDRESS)
            token = re.search(
                r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(f"{home}discord/").text
            )[1]
            test = {"csrfmiddlewaretoken": token, "do": "test"}

            browser.post(f"{home}discord/posts/", data=test)
            until(lambda: discord.messages)
            discord.moods.append(HANGS)
            browser.post(f"{home}discord/posts/", data=test)
            until(lambda: len(discord.calls) == 2)
            until(
                lambda: (
                    "It holds the campaign"
                    in browser.get(f"{home}export/", follow_redirects=True).text
                )
            )
            assert (
                "Not delivered" not in browser.get(f"{home}discord/").text
            )  # It is still hanging.
            until(lambda: len(discord.messages) == 2)
            assert TOKEN not in server.output
