"""One module of tables per feature. List a new one in `store/schema.py`."""
