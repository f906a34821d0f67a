"""What the App does. Each subpackage is a feature, listed in `catalog.py`."""
