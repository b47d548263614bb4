"""Reading a page as a browser would: its links, its text and what its form would send."""

from collections import defaultdict
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.cast import client_for


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.status, self.html = response.status_code, response.text
        self.text, self.action = "", ""
        self.links, self.opened = [], []
        self.fields = defaultdict(list)
        self.forms = []
        """The address and the names of the fields of each form that posts."""
        self._names = {}
        self._textarea = self._select = None
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in ("input", "select", "textarea"):
            self._names[attrs.get("name")] = None
        if tag == "a":
            self.links.append(attrs["href"])
        elif tag == "form":
            self.action, self._names = attrs.get("action"), {}
            if attrs.get("method") == "post":
                self.forms.append((self.action or "", self._names))
        elif tag == "details" and "open" in attrs:
            self.opened.append(attrs.get("id"))
        elif tag == "input" and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.fields[attrs.get("name")].append(attrs.get("value", "on" * ("checked" in attrs)))
        elif tag == "select":
            self._select = attrs.get("name")
        elif tag == "option" and (not self.fields[self._select] or "selected" in attrs):
            self.fields[self._select] = [attrs.get("value")]
        elif tag == "textarea":
            self._textarea = attrs.get("name")

    def handle_data(self, data):
        self.text += data
        if self._textarea:
            self.fields[self._textarea], self._textarea = [data.removeprefix("\n")], None


class Importer:
    def __init__(self, actor, warband):
        self.client = client_for(actor)
        self.warband = warband
        self.url = reverse("import_roster", args=[warband.pk])

    def upload(self, content):
        file = SimpleUploadedFile("r", content.encode() if isinstance(content, str) else content)
        return Page(self.client.post(self.url, {"file": file}))

    def confirm(self, page, **mended):
        """`f0_name="Ash"` mends the first row's name."""
        changes = {name.replace("_", "-", 1): value for name, value in mended.items()}
        return Page(self.client.post(page.action, {**page.fields, **changes}))

    def read_again(self, page, **changed):
        """`read_tab="1"` picks the second tab."""
        return self.confirm(page, again="on", **changed)

    def enter(self, content, **mended):
        done = self.confirm(self.upload(content), **mended)
        assert done.status == 302, done.text


def crawl(client, start, within="/"):
    """Each page that links lead to, by its address."""
    pages, waiting = {}, [start]
    while waiting:
        if (url := waiting.pop()) not in pages:
            response = client.get(url)
            is_page = "text/html" in response.get("Content-Type", "") and not response.streaming
            pages[url] = page = Page(response) if is_page else None
            links = [link.partition("#")[0] for link in page.links] if page else []
            waiting += [link for link in links if link.startswith(within) and "?" not in link]
    return {url: page for url, page in pages.items() if page}
