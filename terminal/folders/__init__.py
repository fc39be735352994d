"""A competition as a folder: competition.toml, description.md, data/ and private/."""
