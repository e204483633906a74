"""Files and frames as columns of labels or numbers, with errors that point at the cell."""
