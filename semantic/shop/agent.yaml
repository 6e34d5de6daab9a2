# The layer.
