"""Runs every benchmark in turn: python -m benchmarks"""

import subprocess
import sys

NAMES = "starting scoring statistics copies sandbox deadline pages grading client drills"

for name in NAMES.split():
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
