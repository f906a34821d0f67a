"""Reading Julia source: the lower bounds that a change needs, and what a bump leaves to do."""
