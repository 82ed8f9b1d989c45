"""Arguments, terminal output and exit status: the only room that prints."""
