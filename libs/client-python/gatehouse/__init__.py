"""The client of Gatehouse: an agent asks before it acts. The shapes of requests and answers are in gatehouse.types."""

from ._actions import as_command, as_file, as_url
from ._client import AsyncClient, Client
from ._errors import ActionRefused, GatehouseError, RefusalKind
from ._guard import Permit, use_session
from ._version import __version__
from ._workload import Workload

__all__ = [
    "ActionRefused",
    "AsyncClient",
    "Client",
    "GatehouseError",
    "Permit",
    "RefusalKind",
    "Workload",
    "__version__",
    "as_command",
    "as_file",
    "as_url",
    "use_session",
]
