from django.contrib.staticfiles.apps import StaticFilesConfig
from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """A script's name changes with those that it imports, so a page never mixes two releases."""

    support_js_module_import_aggregation = True


class Config(StaticFilesConfig):
    # These go unused, and import files that are not there.
    ignore_patterns = [*StaticFilesConfig.ignore_patterns, "django_htmx/ext/*"]
