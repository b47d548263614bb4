"""A player's thumb, which counts what it does."""

from playwright.sync_api import expect


class Player:
    def __init__(self, page):
        self.page = page
        self.touches = 0

    def tap(self, name, within=None, *, exact=False):
        """A link or a button."""
        scope = within or self.page
        named = {"name": name, "exact": exact}
        self.touch(
            scope.get_by_role("button", **named).or_(scope.get_by_role("link", **named)).first
        )

    def touch(self, locator):
        self.touches += 1
        locator.click()
        self.settle()

    def type(self, label, text, within=None):
        self.touches += 1
        (within or self.page).get_by_label(label, exact=True).first.fill(str(text))

    def settle(self):
        self.page.wait_for_load_state()
        expect(self.page.locator(".htmx-request")).to_have_count(0)
        overflow = "document.documentElement.scrollWidth - innerWidth"
        assert self.page.evaluate(overflow) <= 0, f"{self.page.url} scrolls sideways"

    def line(self, name):
        """A fighter's line in the report."""
        return self.page.locator("li.line", has=self.page.locator("b", has_text=name))

    def unfold(self, name):
        self.touch(self.line(name).locator("summary"))

    def add(self, type_, name):
        """On the hiring page."""
        self.tap(type_, self.page.locator(".dock"))
        self.name(name, placeholder=f"{type_} 1")

    def name(self, name, placeholder):
        self.touches += 1
        (field := self.page.get_by_placeholder(placeholder, exact=True)).fill(name)
        field.blur()
        expect(self.page.locator(".unsaved")).to_have_count(0)

    def dice(self, *faces):
        """Enter one roll made on the table."""
        if len(faces) == 2:
            self.touch(self.page.get_by_label(f"First die {faces[0]}", exact=True))
            self.tap(f"Second die {faces[1]}", exact=True)
        else:
            self.tap(f"Rolled {faces[0]}", exact=True)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def misses(self, text):
        expect(self.page.locator("main")).not_to_contain_text(text)


def on_bad_wifi(page):
    link = page.context.new_cdp_session(page)
    link.send("Network.enable")
    speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
    link.send("Network.emulateNetworkConditions", {"offline": False, "latency": 700, **speeds})
    return Player(page)
