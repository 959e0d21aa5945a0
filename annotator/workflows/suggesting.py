from annotator.workflows.next_documents import *  # noqa: F403  # OLD NAME
