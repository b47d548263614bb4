from tests.browser.conftest import phone, site

__all__ = ["phone", "site"]
