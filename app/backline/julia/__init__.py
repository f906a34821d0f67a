"""All that knows Julia: Pkg's rules, the resolver, source code, test logs and Registrator."""
