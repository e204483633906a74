"""Results into figures and text. No statistic is computed here."""
