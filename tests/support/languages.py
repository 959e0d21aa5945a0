"""One story in several languages. The texts are model-written."""

from tests.support.documents import DECLARATION, tlink

GERMAN = "Die Fähre verließ am Montag den Hafen. Danach streikten die Besatzungen, und die Gespräche endeten."
ARABIC = (
    "غادرت السفينة الميناء يوم الاثنين، ثم أضرب العمال عن العمل. هل انتهت المحادثات في 5 مارس 2024؟ "
    "عادت السفينة بعد ذلك.\nBBC قالت إن الميناء أغلق (مؤقتا) بعد العاصفة."
)
HEBREW = (
    "הספינה יצאה מהנמל ביום שני, ואחר כך שבתו העובדים. השיחות הסתיימו ב-5 במרץ 2024. "
    "הספינה חזרה לאחר מכן.\nBBC דיווח כי הנמל נסגר (זמנית) אחרי הסערה."
)


def annotated(text, events, *claims):
    """TimeML with a date, in which the words of `events` are ei1, ei2 and so on. Each may end in its `pos`."""
    instances = []
    for number, event in enumerate(events, 1):
        word, _, pos = event.partition("/")
        text = text.replace(word, f'<EVENT eid="e{number}" class="OCCURRENCE">{word}</EVENT>', 1)
        attribute = f' pos="{pos}"' if pos else ""
        instances.append(f'<MAKEINSTANCE eventID="e{number}" eiid="ei{number}"{attribute}/>')
    links = (tlink(claim, number) for number, claim in enumerate(claims, 1))
    return (
        f'{DECLARATION}<TimeML><DCT><TIMEX3 tid="t0" type="DATE" value="2024-03-05" '
        f'functionInDocument="CREATION_TIME">2024-03-05</TIMEX3></DCT>\n<TEXT>{text}</TEXT>\n'
        f"{''.join([*instances, *links])}</TimeML>\n"
    )


def german(*claims):
    """Three verbs, and the noun "Gespräche" as ei3."""
    return annotated(GERMAN, ("verließ/VERB", "streikten", "Gespräche/NOUN", "endeten/VERB"), *claims)
