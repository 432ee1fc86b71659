"""The table for arrays: many hands at once, stepped and paid in C."""
