"""Several people on one corpus: who may do what, assignment, agreement and adjudication."""
