from annotator.workspace.location import *  # noqa: F403  # OLD NAME
