; Installs into the user's own programs folder, with a Start-menu entry and an uninstaller.
SetCompressor zlib
!include program.nsh
!include MUI2.nsh
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\gridworld-lab"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${NAME}.exe"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
BrandingText "${NAME} ${VERSION}"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed
  check:
  IfFileExists "$INSTDIR\runtime\pythonw.exe" 0 closed
  ClearErrors
  FileOpen $0 "$INSTDIR\runtime\pythonw.exe" a
  IfErrors 0 release
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Quit ${NAME} first." /SD IDCANCEL IDRETRY check
    Abort
  release:
  FileClose $0
  closed:
!macroend

; Only what is ours: a student may have saved worlds in the folder.
!macro RemoveRuntime
  IfFileExists "$INSTDIR\runtime\start.py" 0 +2
    RMDir /r "$INSTDIR\runtime"
!macroend

Section
  !insertmacro WaitUntilClosed
  !insertmacro RemoveRuntime
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS"  ; where the shortcut starts, and so where Save first looks
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\${NAME}.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\runtime\icon.ico"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro RemoveRuntime
  Delete "$INSTDIR\${NAME}.exe"
  Delete "$INSTDIR\gridworld-lab.exe"
  Delete "$INSTDIR\licences.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
