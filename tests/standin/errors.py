"""GitHub's refusals, whether it is the App or a person in a test who is refused."""

DOCUMENTATION = "https://docs.github.com/rest"
LONGEST_BODY = 65_536


class Refused(Exception):
    def __init__(self, status, message, errors=None, headers=None):
        super().__init__(f"{status} {message} {errors or ''}".strip())
        self.status = status
        self.message = message
        self.errors = errors
        self.headers = headers or {}

    @property
    def body(self):
        details = {"errors": self.errors} if self.errors else {}
        return {
            "message": self.message,
            **details,
            "documentation_url": DOCUMENTATION,
            "status": str(self.status),
        }


def found(thing):
    if thing is None:
        raise Refused(404, "Not Found")
    return thing


def invalid(resource, message=None, field=None, code=None):
    error = {
        "resource": resource,
        "code": code or ("custom" if message else "invalid"),
        "field": field,
        "message": message,
    }
    return Refused(422, "Validation Failed", [{k: v for k, v in error.items() if v}])


def check_length(resource, field, text, limit=LONGEST_BODY):
    if text and len(text) > limit:
        raise invalid(resource, f"{field} is too long (maximum is {limit} characters)", field)


def check_size(resource, field, text, limit):
    """For the limits that GitHub documents in characters and counts in bytes."""
    if text and len(text.encode()) > limit:
        raise invalid(resource, f"{field} exceeds a maximum bytesize of {limit}", field)
