"""Making people members of a team, changing what they may do, and signing them in and out."""

from annotator.access import Access
from annotator.errors import TeamError
from annotator.workspace.people import People, Person, Role
from annotator.workspace.store import Workspace


def people_of(lead: Access) -> People:
    return People(lead.as_lead().workspace.database)


def link_state(person: Person) -> str:
    return "works" if person.has_link else "revoked" if person.invited else "not invited"


def invite(lead: Access, name: str, role: Role) -> tuple[Person, str]:
    """Return the person and their link's token. Someone known only from imported files keeps that work."""
    people = people_of(lead)
    _check_first(people, role)
    person = people.add(name, role, exist_ok=True)
    if person.invited:
        raise TeamError(
            f"{person.name} has been invited already. Make them a new link, or choose another name."
        )
    people.set_role(person, role)
    token = people.new_link(person)
    return people.named(person.name), token


def new_link(lead: Access, person: Person) -> str:
    """The old link stops working, and whoever used it is signed out."""
    people = people_of(lead)
    _check_first(people, person.role)
    return people.new_link(person)


def revoke(lead: Access, person: Person) -> None:
    _keep_a_lead(lead, person)
    people_of(lead).revoke(person)


def change_role(lead: Access, person: Person, role: Role) -> None:
    if role is not Role.LEAD:
        _keep_a_lead(lead, person)
    people_of(lead).set_role(person, role)


def sign_in(workspace: Workspace, token: str, earlier_cookie: str | None) -> str | None:
    """Exchange a link's token for a cookie, or return None if the link does not work."""
    cookie = People(workspace.database).sign_in(token)
    if cookie and earlier_cookie:
        # On a shared computer, the last person's tabs must not go on working as them.
        sign_out(workspace, earlier_cookie)
    return cookie


def sign_out(workspace: Workspace, cookie: str) -> None:
    People(workspace.database).sign_out(cookie)


def _check_first(people: People, role: Role) -> None:
    if role is not Role.LEAD and not people.demand_sign_in():
        raise TeamError(
            "The first person invited must be a lead, because from then on everyone has to sign in. "
            "Start with: tlinker team invite YOUR-NAME --role lead"
        )


def _keep_a_lead(lead: Access, leaving: Person) -> None:
    """The command line is exempt: it can always make another link."""
    leads = [person.id for person in lead.people() if person.role is Role.LEAD and person.has_link]
    if lead.person and leads == [leaving.id]:
        raise TeamError(f"{leaving.name} is the only lead who can sign in. Make someone else a lead first.")
