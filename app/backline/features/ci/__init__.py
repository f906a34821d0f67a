"""Following and explaining CI on lines and their pull requests."""
