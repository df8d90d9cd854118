"""The window. Data goes one way: gesture, pure edit, undo step, document, job, result, views."""

import os

# Another program's setting would make the charts load a second, clashing Qt.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
