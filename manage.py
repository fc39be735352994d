#!/usr/bin/env python
"""`referee-server`, from a checkout."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent / "platform"))
    from referee.cli import main

    sys.exit(main())
