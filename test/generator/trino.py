"""Worlds whose sources are read through Trino, or whose joins it runs."""

from harness import Database, Postgres
from harness.trino import TrinoClient

from .world import SERVERS, Sources, share_mapping


class TrinoSources(Sources):
    """The rows are in PostgreSQL, where Trino reads them. The CRM stays a plain source, so its rows are streamed."""

    table_options = {"schema_name": "public"}

    def __init__(self, server: Postgres, trino: TrinoClient, offloads: bool) -> None:
        super().__init__(server)
        self.trino, self.offloads = trino, offloads
        self.catalogs = {name: f"{name}_{server.port}_{id(self)}" for name in SERVERS if name != "crm"}
        for name, catalog in self.catalogs.items():
            trino.add_catalog(catalog, self.databases[name])

    def add_server(self, hub: Database, name: str, **settings: object) -> None:
        if self.offloads or name == "crm":
            super().add_server(hub, name, **settings, offload_catalog=self.catalogs.get(name))
        else:
            self.trino.add_server(hub, name, None, **settings, catalog=self.catalogs[name])
        if name == "crm":
            hub.execute("DROP SERVER IF EXISTS mpp CASCADE")
            self.trino.add_server(hub, "mpp")
            share_mapping(hub, "mpp")
