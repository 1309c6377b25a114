"""One wording for a parameter that is out of range."""

from harness import InputError


def require(valid: bool, parameter: str, value: object, wanted: str) -> None:
    """Refuse a value unless it is ``valid``. ``parameter`` is named as in ``--set``, such as "mcl.inflation"."""
    if not valid:
        raise InputError(f"{parameter} cannot be {value}. Give {wanted}.")


def require_positive(parameter: str, value: float) -> None:
    require(0 < value < float("inf"), parameter, value, "a number above 0")


def require_count(parameter: str, value: int, least: int = 1) -> None:
    require(least <= value < 2**31, parameter, value, f"a whole number from {least} to {2**31 - 1:,}")


def require_share(parameter: str, value: float) -> None:
    require(0 <= value <= 1, parameter, value, "a number from 0 to 1")
