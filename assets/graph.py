"""Every declared step. A new modality's file is added to this list."""

from playlens.assets import inputs, learning, movement, text, video
from playlens.planning.steps import Graph, Step

_MODULES = (inputs, video, text, movement, learning)
GRAPH = Graph([step for module in _MODULES for step in vars(module).values() if isinstance(step, Step)])
