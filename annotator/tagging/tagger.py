from annotator.tagging.registry import load_tagger as load_tagger
