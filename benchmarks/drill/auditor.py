"""Runs the audit in a process of its own, for the site that the environment names."""

import json
import sys
from pathlib import Path

import django

from benchmarks.drill.ledger import Ledger

if __name__ == "__main__":
    django.setup()
    from benchmarks.drill.audit import audit

    print(json.dumps(audit(Ledger(**json.loads(Path(sys.argv[1]).read_text())))))
