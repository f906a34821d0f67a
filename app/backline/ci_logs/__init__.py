"""Reading CI logs as they stream in, and comparing them test by test."""
