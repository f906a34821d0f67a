"""Log readers for Pkg, Test and its runners, and Documenter. `LOG_FORMATS` lists them."""
