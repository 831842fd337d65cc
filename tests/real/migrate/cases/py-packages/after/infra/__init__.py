from . import plans
from .cluster import Cluster

__all__ = ["Cluster", "plans"]
