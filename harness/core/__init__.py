"""Graphs, modules, seeds, errors and limits."""
