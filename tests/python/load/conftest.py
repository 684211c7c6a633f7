from loading_dock import dock

__all__ = ["dock"]
