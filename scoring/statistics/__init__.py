"""How far a score can be trusted: resampling, ties, the Ladder, overfitting and reports."""
