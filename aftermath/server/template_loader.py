import re

from django.template import Origin
from django.template.loaders import filesystem

LINE_BREAK = re.compile(r"\s*\n\s*")


class OneLineLoader(filesystem.Loader):
    """Joins an HTML template's lines as it is loaded, so that its indentation is never sent."""

    def get_contents(self, origin: Origin) -> str:
        contents = super().get_contents(origin)
        return LINE_BREAK.sub(" ", contents) if origin.name.endswith(".html") else contents
