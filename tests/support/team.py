"""A workspace with a team, used through the workflows as the app uses it."""

from annotator.editing.edits import Action
from annotator.timeml.sources import find_uploads
from annotator.workflows.correcting import Desk
from annotator.workflows.team.access import Access
from annotator.workflows.team.assigning import assign
from annotator.workflows.team.bringing import import_work
from annotator.workspace.people import People, Role
from annotator.workspace.records import ADJUDICATION
from tests.support.documents import ask, store

ROLES = {"Lea": Role.LEAD, "Ana": Role.ANNOTATOR, "Ben": Role.ANNOTATOR, "Jo": Role.ADJUDICATOR}


class Team:
    """`team["Ana"]` is what Ana may do."""

    def __init__(self, workspace):
        workspace.change_settings(model="")
        self.workspace, self.desk, self.people = workspace, Desk(workspace), People(workspace.database)
        for name, role in ROLES.items():
            self.people.add(name, role)

    def __getitem__(self, name):
        return Access(self.desk, self.people.named(name), local=False)

    def give(self, content, names=("Ana", "Ben"), name="story.tml", **options):
        number = store(self.workspace, content, name)
        assign(self["Lea"], [number], [self.people.named(each) for each in names], **options)
        return number

    def bring(self, name, content, file="story.tml"):
        (report,) = import_work(self["Lea"], name, find_uploads([(file, content.encode())]))
        return report

    def do(self, name, number, what, log=None, **fields):
        return self[name].submit(number, log, [ask(what, **fields)])[0]

    def annotate(self, name, number, *claims):
        for each in (*claims, Action.FINISH):
            self.do(name, number, each)

    def decide(self, number, what, **fields):
        return self.do("Jo", number, what, ADJUDICATION, **fields)

    def merged(self, number):
        return self["Jo"].review(number, ADJUDICATION)[1]
