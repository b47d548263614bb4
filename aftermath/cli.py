"""The `aftermath` command: Django's, with the data folder made ready first."""

import os
import sys
from contextlib import nullcontext

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from aftermath.server import data_folder
from campaign.disks import disk_trouble

# Commands that leave the data folder alone, and so run on a machine that has no site.
NEED_NO_SITE = {"simulate", "read_roster", "check", "help", "version", "-h", "--help", "--version"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "aftermath.settings"
    command, *options = sys.argv[1:] or ["help"]
    # The settings name the database as they load, which is before a command sees its options.
    demo = command == "serve" and "--demo" in options
    try:
        with data_folder.throwaway() if demo else nullcontext():
            if command not in NEED_NO_SITE:
                data_folder.prepare()
            import aftermath.settings  # noqa: F401, PLC0415 - Django would hide a bad value's cause

            execute_from_command_line(["aftermath", command, *options])
    except ImproperlyConfigured as error:
        sys.exit(f"aftermath: {error}")
    except Exception as error:
        if not (trouble := disk_trouble(error)):
            raise
        sys.exit(f"aftermath: {trouble} ({error}). The data folder is {data_folder.locate()}.")
