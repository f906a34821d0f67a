"""Decides why CI is red (`verdict.judge`) and what a line tests (`support_table`). No I/O."""
