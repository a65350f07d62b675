"""The one kind of error whose message is written for the user."""


class Refusal(ValueError):
    """Input that cannot be used, or work past a limit. The message names the cause.

    Any other error is a fault in Glassnet, and is logged with its traceback.
    """
