"""Which machines an address leads to, worked out without touching the network."""

import os
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import parse_qs, unquote, urlsplit

LOOPBACK = ("localhost", "127.0.0.0/8", "::1")
LOCAL_SCHEMES = ("", "file", "local", "memory", "sqlite", "simplecache", "filecache", "zip")
HOST_SCHEMES = ("http", "https", "ftp", "sftp", "ssh", "smb", "hdfs", "webhdfs")
"""Their URLs start with a host. Those of `gs://` and its like start with a bucket."""
S3_SCHEMES = ("s3", "s3a")
AMAZON = "s3.amazonaws.com"


def hosts_of(url: str, s3_endpoint: str = "") -> list[str]:
    """Empty for a local file. A service that names no host stands for itself, as in `gs://`."""
    if "::" in url.partition("://")[0] or ("::" in url and "[" not in url):
        return [host for link in url.split("::") for host in hosts_of(link, s3_endpoint)]
    scheme = url.partition("://")[0].partition("+")[0].lower() if "://" in url else ""
    if scheme in LOCAL_SCHEMES:
        return []
    if scheme in S3_SCHEMES:
        return hosts_of(s3_endpoint) or [AMAZON]
    with suppress(ValueError):
        if scheme in ("postgresql", "postgres"):
            return _postgres_hosts(url)
        if scheme in HOST_SCHEMES and (host := urlsplit(url).hostname):
            return [host]
    return [f"{scheme}://"]


def _postgres_hosts(url: str) -> list[str]:
    """libpq takes hosts from the query and the environment too, and tries each of a list."""
    parts = urlsplit(url)
    query = parse_qs(parts.query)
    if "service" in query or os.environ.get("PGSERVICE"):
        return ["the host of a Postgres service file"]
    listed = parts.netloc.rpartition("@")[2].split(",")
    named = [*(urlsplit(f"//{host}").hostname or "" for host in listed), *query.get("host", ())]
    numbered = query.get("hostaddr", [os.environ.get("PGHOSTADDR", "")])
    hosts = [*(named if any(named) else [os.environ.get("PGHOST", "")]), *numbered]
    each = (unquote(host).strip() for group in hosts for host in group.split(","))
    return [host for host in each if host and not host.startswith("/")]


def is_among(host: str, own: Iterable[str]) -> bool:
    """`own` holds names, `*.domains` and networks. Loopback is among any."""
    host = host.casefold().rstrip(".")
    return any(_matches(host, entry.strip().casefold().rstrip(".")) for entry in (*LOOPBACK, *own))


def _matches(host: str, entry: str) -> bool:
    if entry.startswith("*."):
        return host.endswith(entry[1:])
    try:
        return ip_address(host) in ip_network(entry, strict=False)
    except ValueError:
        return host == entry
