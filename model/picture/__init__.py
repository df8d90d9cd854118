"""How a world looks, as shapes that the window, exports, notebooks and Gymnasium all draw."""
