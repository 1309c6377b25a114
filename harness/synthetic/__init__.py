"""Generators of graphs with planted modules."""
