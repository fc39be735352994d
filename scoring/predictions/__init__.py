"""The steps of reading a prediction file. `scoring.judge` puts them together.

They see what is published (ids, classes, column names), never a label or a row's split.
"""
