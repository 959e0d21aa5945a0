"""What the correction screen says about a document that is not English."""

from annotator.access import Access, Permit
from annotator.correction.review import Review
from annotator.protocol.link_view import Json
from annotator.timeml.language import foreign_language
from annotator.workspace.people import Role


def language_view(access: Access, permit: Permit, review: Review) -> Json | None:
    """Return None for an English document."""
    name = foreign_language(review.document)
    if name is None:
        return None
    return {
        "name": name,
        "insisted": permit.listing.any_language,
        "unlinked": not review.prediction.model,
        "mayChange": access.role is Role.LEAD,
    }
