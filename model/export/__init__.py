"""The one table of export formats, which the window's menu and the `export` command both read."""
