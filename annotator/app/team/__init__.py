"""The screens that only a team has."""
