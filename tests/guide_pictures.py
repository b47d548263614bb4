"""The screenshots of the manual. `scripts/pictures` has the tests save them."""

import io
import os
from pathlib import Path

from PIL import Image


def shot(page, top=None):
    """Of the screen, scrolled to just above the first of `top`."""
    if top:
        page.locator(top).first.evaluate(
            "at => scrollTo(0, at.getBoundingClientRect().top + scrollY - 70)"
        )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return Image.open(io.BytesIO(page.screenshot(animations="disabled")))


def save(name, *shots):
    """Side by side."""
    if folder := os.environ.get("GUIDE_PICTURES"):
        step = shots[0].width + 16
        sheet = Image.new("RGB", (step * len(shots) - 16, shots[0].height), "#888")
        for n, shot in enumerate(shots):
            sheet.paste(shot, (n * step, 0))
        sheet.quantize(256, Image.Quantize.FASTOCTREE).save(
            Path(folder, f"{name}.png"), optimize=True
        )
