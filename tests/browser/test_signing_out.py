import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("browser_keeps_pages", [False, True])
def test_back_shows_nothing_private_after_signing_out(
    phone, site, group, settings, browser_keeps_pages
):
    if browser_keeps_pages:  # As one that pays no heed to the page's header would.
        settings.MIDDLEWARE = [
            middleware for middleware in settings.MIDDLEWARE if "page_policy" not in middleware
        ]
        site.stop()
        site.start()
    page = phone(group.organiser, f"/campaigns/{group.campaign_id}/players/")
    expect(page.locator("#invitation")).to_be_visible()
    page.locator(".me").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/login/")

    page.evaluate("history.go(-2)")

    page.wait_for_url("**/login/?next=/campaigns/*/players/")
    assert group.campaign.invitation not in page.content()
