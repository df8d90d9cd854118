; What the launcher and the installer share. Neither needs an administrator.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
Name "${NAME}"
OutFile "${OUTPUT}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""
