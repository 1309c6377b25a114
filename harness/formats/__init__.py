"""Readers and writers of users' files, and downloads."""
