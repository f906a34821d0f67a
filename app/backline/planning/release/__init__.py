"""From a line with unreleased commits to registered versions. Facts in, decisions out."""
