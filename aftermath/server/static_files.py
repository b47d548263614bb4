from django.contrib.staticfiles.apps import StaticFilesConfig
from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Hashes a script's imports into its name, so that a page never mixes two releases."""

    support_js_module_import_aggregation = True


class Config(StaticFilesConfig):
    # The htmx extensions go unused, and import files that are not there.
    ignore_patterns = [*StaticFilesConfig.ignore_patterns, "django_htmx/ext/*"]
