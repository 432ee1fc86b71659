"""PHH, the TOML format specified by uoftcprg/phh-std."""
