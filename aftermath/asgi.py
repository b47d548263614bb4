"""The entry point for uvicorn."""

import gc
import os
import sys

import django

from aftermath.server import data_folder
from aftermath.server.handler import OneHopHandler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aftermath.settings")
data_folder.prepare()
django.setup(set_prefix=False)

application = OneHopHandler()

# A page makes thousands of short-lived objects, and by default each 700 start a collection.
# Every thread stops for one, so the middle generation is kept small.
gc.freeze()
gc.set_threshold(20_000, 1, 100)

# A page waits for the interpreter after each query, and by default a busy thread keeps it for 5 ms.
sys.setswitchinterval(0.0002)
