"""Lapata & Lascarides (2006): temporal relations learned from clauses joined by *after*, *while* and kin."""
