def Request(id, action, **fields):  # type: ignore  # OLD NAME
    from annotator.correction.requests import REQUEST_TYPES

    return REQUEST_TYPES[action](
        id=id, **{name: value for name, value in fields.items() if name != "person" or action == "prefer"}
    )
