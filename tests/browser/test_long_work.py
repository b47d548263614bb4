from playwright.sync_api import expect


def test_a_waiting_page_moves_on_by_itself(phone, worker, group):
    page = phone(group.organiser, f"/campaigns/{group.campaign_id}/settings/")
    page.get_by_role("link", name="Export the campaign").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()

    worker()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the file").click()
    assert download.value.suggested_filename.startswith("the-sump-")
    assert download.value.failure() is None
