"""The ways in which a command gives up. command_line.py turns each into a message and an exit code."""


class InputError(Exception):
    """Bad usage or a bad file: exit code 2."""


class UnavailableError(Exception):
    """Something that the command needs is not on this machine: exit code 3."""
