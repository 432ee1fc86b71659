"""Draws holdings from several ranges at once. `equity` and every resample draw by one plan."""
