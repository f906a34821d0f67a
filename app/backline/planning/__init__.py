"""Facts in, a plan out. Nothing here knows GitHub or the database."""
