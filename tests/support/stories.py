"""Plain text for tests. It is model-written."""

AWKWARD_TEXT = (
    ' \r\n\tAT&T fell <5% on Monday ]]> after "crews" walked out, 🎉 --> &amp; <EVENT>\r'
    "The cafe\u0301 reopened yesterday\u2028and closed\x85again. \r\n\r\n "
)


def body_of(document):
    return document.text[slice(*document.body)]
