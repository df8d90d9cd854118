; The program to double-click: it has the icon, and starts the editor with no console.
!include program.nsh
!include FileFunc.nsh
Icon "${ICON}"
SilentInstall silent

Section
  IfFileExists "$EXEDIR\runtime\pythonw.exe" unpacked
    MessageBox MB_ICONEXCLAMATION "${NAME} needs the folder that it came in. Extract all of the zip first."
    Quit
  unpacked:
  ${GetParameters} $0
  Exec '"$EXEDIR\runtime\pythonw.exe" -I -B "$EXEDIR\runtime\start.py" --editor $0'
SectionEnd
