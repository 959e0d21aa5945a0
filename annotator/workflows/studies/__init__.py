"""Making a marker-choice study, and reporting on it."""
