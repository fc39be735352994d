"""The steps of reading a solution file. `scoring.answer_key` puts them together."""
