; Installs for one user, without administrator rights. installer.py gives APP, SETUP and VERSION.
Target amd64-unicode
Name "VOD Lab"
OutFile "${SETUP}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\VOD Lab"

!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\VOD Lab"
!define MUI_FINISHPAGE_RUN "$INSTDIR\VOD Lab.exe"
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows will not delete a running program. Stop before its libraries are half gone.
!macro RemoveProgram
  ClearErrors
  Delete "$INSTDIR\VOD Lab.exe"
  IfErrors 0 +3
    MessageBox MB_ICONSTOP "Close VOD Lab, and then try again." /SD IDOK
    Abort
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${APP}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\VOD Lab.lnk" "$INSTDIR\VOD Lab.exe"

  WriteRegStr HKCU "${CLASSES}\.vodlab" "" "VODLab.Study"
  WriteRegStr HKCU "${CLASSES}\VODLab.Study" "" "VOD Lab study"
  WriteRegStr HKCU "${CLASSES}\VODLab.Study\DefaultIcon" "" "$INSTDIR\VOD Lab.exe,0"
  WriteRegStr HKCU "${CLASSES}\VODLab.Study\shell\open\command" "" '"$INSTDIR\VOD Lab.exe" "%1"'

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "VOD Lab"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\VOD Lab.exe"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

; The user's studies, lessons and learners are elsewhere, and stay.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\vod.exe"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\VOD Lab.lnk"
  DeleteRegKey HKCU "${CLASSES}\.vodlab"
  DeleteRegKey HKCU "${CLASSES}\VODLab.Study"
  DeleteRegKey HKCU "${UNINSTALL}"
SectionEnd
