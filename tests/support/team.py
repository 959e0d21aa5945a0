"""A workspace with a team, used through the workflows as the app uses it."""

from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.formats.sources import find_uploads
from annotator.team.assigning import assign
from annotator.team.import_work import import_work
from annotator.timeml.markables import Kind
from annotator.workspace.people import People, Role
from annotator.workspace.records import ADJUDICATION
from tests.support.documents import ask, dated, store
from tests.support.editing import selecting

ROLES = {"Lea": Role.LEAD, "Ana": Role.ANNOTATOR, "Ben": Role.ANNOTATOR, "Jo": Role.ADJUDICATOR}
WEATHER = dated(["2024"]).replace("</TEXT>", " Rain fell and winds rose.</TEXT>")


class Team:
    """`team["Ana"]` is what Ana may do."""

    def __init__(self, workspace):
        workspace.change_settings(model="")
        self.workspace, self.editor, self.people = workspace, Editor(workspace), People(workspace.database)
        for name, role in ROLES.items():
            self.people.add(name, role)

    def __getitem__(self, name):
        return Access(self.editor, self.people.named(name), local=False)

    def sign_in(self, page, app, name):
        page.goto(f"{app.url}/join/{self.people.new_link(self.people.named(name))}")

    def give(self, content, names=("Ana", "Ben"), name="story.tml", **options):
        number = store(self.workspace, content, name)
        assign(self["Lea"], [number], [self.people.named(person) for person in names], **options)
        return number

    def bring(self, name, content, file="story.tml"):
        (report,) = import_work(self["Lea"], name, find_uploads([(file, content.encode())]))
        return report

    def do(self, name, number, what, owner=None, **fields):
        return self[name].submit(number, owner, [ask(what, **fields)])[0]

    def annotate(self, name, number, *claims):
        for what in (*claims, Action.FINISH):
            self.do(name, number, what)

    def decide(self, number, what, **fields):
        return self.do("Jo", number, what, ADJUDICATION, **fields)

    def merged(self, number):
        return self["Jo"].review(number, ADJUDICATION)[1]

    def annotate_weather(self):
        """Both add "fell", as ei6. They differ on "rose", on t1's value, on ei2 and ei3, and on ei5 and ei6."""
        number = self.give(WEATHER)
        draft = load_draft(self.workspace, number)
        for name, words in (("Ana", "fell"), ("Ben", "fell"), ("Ben", "rose")):
            self.do(name, number, Action.ADD_SPAN, kind=Kind.EVENT, **selecting(draft, words))
        self.do("Ben", number, Action.CHANGE_SPAN, span="t1", attributes={"value": "2023"})
        self.annotate("Ana", number, "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei5 BEFORE ei6")
        self.annotate("Ben", number, "ei1 BEFORE ei2", "ei2 AFTER ei3", "ei5 AFTER ei6")
        return number

    def adjudicate_weather(self):
        """Jo decides every dispute, changes the agreed link, adds one, and finishes."""
        number = self.annotate_weather()
        for dispute in self.merged(number).span_disputes:
            self.decide(number, Action.DECIDE_SPAN, span=dispute.ids[0], choice=1)
        for what in (
            "ei2 SIMULTANEOUS ei3",
            "ei5 AFTER ei6",
            "ei1 AFTER ei2",
            "ei3 BEFORE t1",
            Action.FINISH,
        ):
            assert self.decide(number, what).action is not Action.REFUSED
        return number
