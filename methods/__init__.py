"""The built-in methods, rankers and embedders, one to a file."""
