"""Queries whose heavy work is all offloaded."""

from .cases import Case, generate_case
from .choices import Choices


def offload_settings(server: str | None) -> dict[str, str]:
    return {"braid.offload_server": server, "braid.offload": "always"} if server else {}


def generate_offloaded_case(choose: Choices, server: str = "braid_engine") -> Case:
    case = generate_case(choose)
    case.settings.update(offload_settings(server))
    return case
