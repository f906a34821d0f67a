"""Why CI is red, and what a line really tests. Facts in, frozen values out."""
