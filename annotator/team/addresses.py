from annotator.addresses import *  # noqa: F403  # OLD NAME
