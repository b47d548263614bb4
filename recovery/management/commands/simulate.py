import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rulesets.core.errors import RuleError
from rulesets.house.table_files import read_tables
from rulesets.simulate import simulate

MOST_RUNS = 1_000_000


class Command(BaseCommand):
    help = "Play cases through the rules, with no database. See docs/simulate.md."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a JSON list of cases")
        parser.add_argument("--runs", type=int, metavar="N", help="roll each case N times")
        parser.add_argument("--tables", type=Path, metavar="FILE", help="exported house tables")

    def handle(self, *, file: Path, runs: int | None, tables: Path | None, **_: Any) -> None:
        if runs is not None and not 1 <= runs <= MOST_RUNS:
            raise CommandError(f"--runs is from 1 to {MOST_RUNS:,}.", returncode=2)
        try:
            house = dict([read_tables(tables.read_bytes())]) if tables else None
            results = simulate(json.loads(file.read_bytes()), runs=runs, tables=house)
        except (RuleError, OSError) as error:
            raise CommandError(str(error), returncode=2) from error
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise CommandError(f"{file} is not JSON: {error}", returncode=2) from error
        self.stdout.write(json.dumps(results, indent=1))
