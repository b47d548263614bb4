"""The entry point for uvicorn."""

import os

import django

from aftermath import data_folder
from aftermath.handler import OneHopHandler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aftermath.settings")
data_folder.prepare()
django.setup(set_prefix=False)

application = OneHopHandler()
