"""The readers that know Julia: Pkg, Test and the runners built on it, and Documenter."""
