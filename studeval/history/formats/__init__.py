"""A file or folder for each format. Each splits lines into hands, and parses one as a Record."""
