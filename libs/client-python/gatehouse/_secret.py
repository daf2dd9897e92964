class Secret(str):
    """Text that does not show where a debugger or an error reporter prints variables."""

    def __repr__(self) -> str:
        return "'****'"
