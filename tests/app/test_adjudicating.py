from playwright.sync_api import expect

from annotator.editing.edits import Action
from annotator.formats.schemes import preset
from annotator.team.assigning import assign, unassign
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workspace.people import Role
from tests.support.documents import claims, dated, parse, story
from tests.support.team import Team


def test_two_annotators_and_an_adjudicator_reach_one_consistent_export(new_app, page, screen):
    with new_app() as app:
        team = Team(app.workspace)
        number = team.give(dated(["2024"]), proposals=False)
        team.workspace.change_settings(model="linear")

        def sign_in(name, address):
            team.sign_in(page, app, name)
            page.goto(f"{app.url}/?document={number}{address}")
            screen.ready()

        def finish():
            page.locator("#finish").click()
            expect(screen.card).to_contain_text("Finished")
            screen.saved()

        sign_in("Ana", "")
        expect(page.locator("#banner")).to_contain_text("switched proposals off")
        expect(page.locator("#algebra")).to_be_disabled()
        screen.link("ei1", "1", "ei2")
        screen.link("ei2", "1", "ei3")
        screen.link("ei4", "1", "ei5")
        screen.pick("ei2", "ei3")
        page.keyboard.press("f")
        page.keyboard.type("<b>Surely</b> so.")
        page.get_by_role("button", name="Save the comment").click()
        finish()

        sign_in("Ben", "")
        assert screen.drawn() == []
        expect(page.locator("#comments")).to_be_hidden()
        screen.link("ei2", "2", "ei1")
        screen.link("ei3", "1", "ei2")
        screen.link("ei5", "1", "ei4")
        screen.span("time 1").click()
        page.keyboard.press("e")
        page.get_by_label("Value").fill("2023")
        screen.press("Enter")
        finish()

        sign_in("Jo", "&work=adjudication")
        expect(page.locator("#banner")).to_contain_text("Ana and Ben. 1 link merged without a question")
        expect(screen.card).to_contain_text("Ben: time “time 1” · DATE · 2023")
        screen.press("k")
        expect(page.locator("#progress")).to_have_text("1 of 3 decided")
        page.keyboard.press("l")
        expect(page.locator("#actions")).to_contain_text("Ana: is before")
        expect(page.locator("#actions")).to_contain_text("Ben: is after")
        expect(screen.card).to_contain_text("The model is")
        expect(page.locator("#comments")).to_contain_text("<b>Surely</b> so.")
        page.locator("#finish").click()
        expect(page.locator("#notices")).to_contain_text("2 disputes to decide first")
        assert screen.press("j")[::2] == ("ei2", "ei3")
        expect(screen.card).to_have_attribute("data-source", "ei4")
        screen.press("k")

        screen.link("ei3", "1", "ei1")
        expect(page.locator("#conflict-count")).to_contain_text("1 conflict")
        screen.press("u")
        expect(page.locator("#conflict-count")).to_have_text("No conflicts")
        finish()
        exported = parse(screen.download())
        assert claims(exported.links) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei4 AFTER ei5"]
        assert (
            exported.mentions["t1"].attributes["value"] == "2023"
            and not TemporalGraph(exported, LINKS_ONLY).conflicts
        )

        team.annotate("Ben", number, Action.REOPEN, "ei3 BEFORE ei4")
        page.reload()
        screen.ready()
        page.get_by_role("button", name="Merge again").click()
        expect(page.locator("#actions")).to_contain_text("Ana: no link")

        sign_in("Lea", f"&work={team['Ana'].id}")
        expect(page.locator("#banner")).to_contain_text("The work of Ana")
        screen.link("ei1", "2", "ei2")
        expect(page.locator("#notices")).to_contain_text("read this work, but not change it")
        assert claims(parse(screen.download()).links) == [
            "ei1 BEFORE ei2",
            "ei2 BEFORE ei3",
            "ei4 BEFORE ei5",
        ]


def open_adjudication(app, team, screen, number):
    team.sign_in(screen.page, app, "Jo")
    screen.page.goto(f"{app.url}/?document={number}&work=adjudication")
    screen.ready()


def test_an_open_tab_is_told_of_changes_and_merging_again_asks_only_what_changed(new_app, page, screen):
    with new_app() as app:
        team = Team(app.workspace)
        number = team.adjudicate_weather()
        decided = claims(team.merged(number).graph.links)
        open_adjudication(app, team, screen, number)
        screen.speed_up_clock()
        banner, actions = page.locator("#banner"), page.locator("#actions")

        team.do("Ben", number, Action.COMMENT, comment="On second thoughts.")
        team.do("Ben", number, Action.REOPEN)
        team.do("Ben", number, "ei1 BEFORE t0")
        team.do("Ben", number, "ei2 INCLUDES ei3")
        team.do("Ben", number, Action.DELETE_SPAN, span="ei7")
        expect(banner).to_contain_text("once it is finished by Ben")
        expect(page.locator("#comments")).to_contain_text("Ben on the document: On second thoughts.")
        team.annotate("Ben", number)
        expect(page.get_by_role("button", name="Merge again")).to_be_visible()
        page.get_by_role("button", name="Merge again").click()
        expect(page.locator("#notices")).to_contain_text("2 decisions reopened")
        expect(page.locator("#reopened button")).to_have_text(["“rose”", "“flooded” and “closed”"])
        expect(screen.card).to_contain_text("Earlier decision: event “rose”")

        screen.press("u")
        expect(banner).to_contain_text("have changed since the merge")
        assert claims(team.merged(number).graph.links) == decided
        screen.press("y")
        page.locator("#reopened button").first.click()
        screen.press("k")
        expect(page.locator("#reopened button")).to_have_count(1)
        page.keyboard.press("l")
        expect(actions).to_contain_text("Earlier decision: is simultaneous with")
        screen.press("l")
        expect(actions).to_contain_text("Ana: no link")
        screen.press("k")
        expect(screen.card).to_contain_text("No disputes left")
        review = team.merged(number)
        assert claims(review.graph.links) == sorted([*decided, "ei1 BEFORE t0"])
        assert review.document.mentions["ei7"].text == "rose"

        unassign(team["Lea"], [number], [team["Ben"].person])
        page.get_by_role("button", name="Merge again").click()
        expect(banner).to_contain_text("Adjudicating Ana.")

        team.editor.set_removed([number], True)
        expect(page.get_by_role("button", name="Back to the documents")).to_be_visible()
        expect(page.get_by_text("This document has been removed")).to_be_visible()


def test_two_annotators_in_dense_are_adjudicated(new_app, page, screen):
    with new_app() as app:
        team = Team(app.workspace)
        team["Lea"].change_scheme(preset("dense"))
        lines = story().splitlines()
        number = team.give("\n".join(line for line in lines if "e4" not in line and "e5" not in line))
        actions = page.locator("#actions")

        def annotate(name, answers):
            team.sign_in(page, app, name)
            screen.open(app, number)
            for pair, key in answers.items():
                screen.link(pair.split()[0], key, pair.split()[1])
            page.locator("#finish").click()

        annotate("Ana", {"ei1 ei2": "1", "ei2 t0": "1", "ei2 ei3": "t"})
        page.get_by_role("button", name="Finish anyway").click()
        screen.saved()
        annotate("Ben", {"ei1 t0": "6", "ei2 ei1": "2", "ei2 t0": "1", "ei2 ei3": "3"})
        expect(screen.card).to_contain_text("Finished")
        screen.saved()

        open_adjudication(app, team, screen, number)
        expect(page.locator("#banner")).to_contain_text("2 links merged without a question")
        expect(page.locator("#palette button span")).to_have_count(6)
        expect(actions).to_contain_text("Ana: is before (implied)")
        expect(actions).to_contain_text("Ben: VAGUE")
        assert screen.press("j")[::2] == ("ei1", "t0")
        expect(actions).to_contain_text("Ben: includes")
        assert screen.press("j")[::2] == ("ei2", "ei3")
        expect(screen.card).to_contain_text("Open pair")
        expect(page.locator("#progress")).to_have_text("2 of 2 decided")
        assert screen.press("2")[::2] == ("ei3", "t0")
        expect(screen.card).to_contain_text("No disputes left")
        page.locator("#finish").click()
        expect(screen.card).to_contain_text("Finished")
        assert claims(parse(screen.download()).links) == [
            "ei1 BEFORE ei2",
            "ei1 BEFORE t0",
            "ei2 BEFORE t0",
            "ei2 VAGUE ei3",
            "ei3 AFTER t0",
        ]


def test_long_names_leave_both_opinions_in_view(new_app, page, screen):
    with new_app() as app:
        team = Team(app.workspace)
        names = [f"Wilhelmina Maximiliane von Hohenzollern-Sigmaringen {end}" for end in ("Elder", "Young")]
        people = [team.people.add(name, Role.ANNOTATOR) for name in names]
        number = app.add(story().encode())
        assign(team["Lea"], [number], people)
        team.annotate(names[0], number, "ei1 SIMULTANEOUS ei2")
        team.annotate(names[1], number, "ei1 IS_INCLUDED ei2")
        page.set_viewport_size({"width": 1280, "height": 720})
        open_adjudication(app, team, screen, number)
        sides = page.locator("#actions [data-action^=take-]")
        expect(sides).to_contain_text(["Wilhelmi…Elder: is simultaneous with", "Wilhelmi…Young: is"])
        assert page.locator("#actions, #actions button").evaluate_all(
            "nodes => nodes.every((node) => node.scrollWidth <= node.clientWidth)"
        )
