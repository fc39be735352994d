"""A sample course: real data and real models, played by simulated teams."""
