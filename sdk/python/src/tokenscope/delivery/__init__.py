"""Takes rows to Tokenscope from a thread of its own, with the standard library alone."""
