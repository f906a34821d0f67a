"""`backline doctor`: what stands between these settings and a working service. It mends nothing."""
