from .model_request import ModelRequest


class UsageAsker:
    """Has a chat stream end with its token counts, where its caller did not ask for them. Keep one for the process."""

    def rewrite(self, request: ModelRequest, declared_provider: object) -> bytes | None:
        """The body to send in place of the caller's, if there is one. A success then passes through a UsageHider."""
        raise NotImplementedError

    def may_be_refusal(self, status: int) -> bool:
        """Whether the answer to a rewritten body is to be read for `is_refusal`."""
        raise NotImplementedError

    def is_refusal(self, body: bytes) -> bool:
        """If so, the caller's own body is to be sent, as the same attempt."""
        raise NotImplementedError

    def stop_asking(self, request: ModelRequest) -> None:
        """For when the caller's own body succeeded after a refusal."""
        raise NotImplementedError


class UsageHider:
    """Takes out of a stream what asking for usage put in. The Exchange is fed the chunks as they came."""

    def feed(self, chunk: bytes) -> bytes:
        """What the caller may have of the lines that this chunk completes, which may be nothing."""
        raise NotImplementedError

    def flush(self) -> bytes:
        """At the stream's end, the line that lacks its newline."""
        raise NotImplementedError
