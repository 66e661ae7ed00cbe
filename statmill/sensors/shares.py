"""Carrying each release's changes to shared series outward."""

import dagster as dg

from statmill.resources.site import Site
from statmill.sites.sharing import push_shares


def shares(site: dg.ResourceParam[Site]) -> dg.SkipReason:
    """Pushes the shared series that have changed to the cloud site. It starts no run."""
    pushed = list(push_shares(site))
    return dg.SkipReason(f"Pushed {len(pushed)} series." if pushed else "Nothing is due.")
