"""Turns a result into what a site would write for it. The driver runs this among the solution's names."""


def as_json(value: object) -> object:
    if isinstance(value, (str, bytes)) or not hasattr(value, "__iter__"):
        return value
    return [as_json(item) for item in value.__iter__()]


def as_truth(value: object) -> object:
    return bool(value) if value is None or isinstance(value, int) else value
