"""Makes, at build time, the C that is not committed: the tables, and the one-file library."""
