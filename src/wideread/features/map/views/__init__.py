"""Diagrams of classes, calls and deployment, each folded to what a reader can take in."""

from wideread.features.map.views.calls import flow_diagram, sequence_diagram
from wideread.features.map.views.classes import class_diagram
from wideread.features.map.views.deployment import deployment_diagram

__all__ = ["class_diagram", "deployment_diagram", "flow_diagram", "sequence_diagram"]
