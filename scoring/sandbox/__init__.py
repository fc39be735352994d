"""Runs other people's code under bubblewrap. `guard.run_job` is the only door.

The guard needs only the standard library, so this package imports nothing by itself.
"""
