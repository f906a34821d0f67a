"""Registrations whose registry pull request is still open."""
