"""The entry point for uvicorn."""

import gc
import os

from aftermath.server import data_folder
from aftermath.server.front import Front

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aftermath.settings")
data_folder.prepare()

application = Front()

# A page makes thousands of short-lived objects, and by default each 700 start a collection.
# Every thread stops for one, so the middle generation is kept small.
gc.freeze()
gc.set_threshold(20_000, 1, 100)
