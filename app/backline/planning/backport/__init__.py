"""Applying changes to older lines. Start at `picker.Picker`."""
