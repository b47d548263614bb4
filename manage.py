#!/usr/bin/env python
"""The `aftermath` command, from a checkout."""

from aftermath.cli import main

if __name__ == "__main__":
    main()
