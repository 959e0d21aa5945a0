"""The names under which reports give a scheme's labels, and which schemes change a report at all."""

from annotator.timeml.labels import CANNOT_TELL, VAGUE
from annotator.timeml.pairs import Chooser
from annotator.timeml.scheme import Scheme


def reported_name(label: str, scheme: Scheme) -> str:
    """Return a label's name. A scheme that lists its pairs and has no label for "cannot tell" calls that VAGUE."""
    return VAGUE if label == CANNOT_TELL and label not in scheme.by_label else scheme.name_of(label)


def is_plain(scheme: Scheme) -> bool:
    """Whether a scheme has TimeML's labels and attributes, on the pairs that an annotator would link."""
    return not (scheme.has_own_labels or scheme.attributes or scheme.pairs.chooser is not Chooser.MODEL)
