"""What can go wrong when talking to GitHub. No message holds a token."""


class GitHubError(Exception):
    pass


class UnavailableError(GitHubError):
    """No usable answer. A write may or may not have taken effect."""


class RateLimitedError(GitHubError):
    def __init__(self, seconds: float, *, is_guess: bool = False, of: str = "GitHub") -> None:
        super().__init__(f"{of}'s rate limit was reached; waiting {seconds:.0f} s")
        self.seconds = seconds
        self.is_guess = is_guess
        """GitHub did not say for how long."""


class QuotaReservedError(RateLimitedError):
    """Background work waits, though GitHub would still answer."""

    def __str__(self) -> str:
        return (
            f"The rest of GitHub's hourly quota is kept for commands; waiting {self.seconds:.0f} s"
        )


class RefusedError(GitHubError):
    """GitHub understood and said no, so asking again will not help."""

    def __init__(
        self, request: str, status: int, reason: str, accepted_permissions: str = ""
    ) -> None:
        super().__init__(f"GitHub answered {status} to {request}: {reason}")
        self.request = request
        self.status = status
        self.reason = reason
        self.accepted_permissions = accepted_permissions
        """With a 403, the permissions that GitHub says the request needs."""


class ApiVersionError(GitHubError):
    """Not a `RefusedError`, which callers take as an answer about the thing that they asked for."""

    def __init__(self, version: str) -> None:
        super().__init__(
            f"GitHub does not serve version {version} of its API, which this release of Backline"
            " uses. Upgrade Backline."
        )


class SuspendedError(GitHubError):
    """The installation is suspended or gone, and we may not have been told yet."""

    def __init__(self, installation_id: int) -> None:
        super().__init__("The App is suspended or no longer installed here")
        self.installation_id = installation_id
