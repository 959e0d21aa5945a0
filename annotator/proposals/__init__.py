"""Models' estimates turned into proposals that agree with the asserted links and with each other."""
