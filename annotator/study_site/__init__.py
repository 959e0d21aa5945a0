"""The web site that participants see. It is served apart from the app, and knows of one study and nothing else."""
