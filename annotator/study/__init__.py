"""The marker-choice study of Lapata & Lascarides, section 6: its design, its responses and their analysis."""
