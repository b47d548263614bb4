"""Parses untrusted XML, within limits."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from rosters.limits import MOST_DEPTH, MOST_TAGS, at_most
from rulesets.core.errors import RuleError


class Malformed(RuleError):
    """The data is not XML at all, as opposed to XML that is refused."""


class _Builder(TreeBuilder):
    """Builds a tree of bounded depth, with no namespaces in its tags."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        at_most(MOST_DEPTH, self.depth, "levels of nesting")
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def parse(xml: bytes) -> Element:
    at_most(MOST_TAGS, xml.count(b"<"), "XML tags in a file")
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(xml.lstrip())
        root: Element = parser.close()
    except DefusedXmlException as error:
        raise RuleError("The file declares XML entities, which are not accepted.") from error
    except RuleError:
        raise
    except (ParseError, LookupError, ValueError) as error:
        raise Malformed(f"The XML is damaged: {error}.") from error
    return root
