"""`backline doctor`: finds what would stop the service from working. It changes nothing."""
