; The installer copies files. All else is done by each server's own install and uninstall commands.
Target amd64-unicode
Name "Tailrace @VERSION@"
BrandingText "Tailrace @VERSION@"
OutFile "@OUT@"
InstallDir "$PROGRAMFILES64\Tailrace"
RequestExecutionLevel admin
ManifestDPIAware true
SetCompressor zlib

!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tailrace"
!define MUI_ICON tailrace.ico
!define MUI_UNICON tailrace.ico
!define MUI_COMPONENTSPAGE_SMALLDESC
InstallDirRegKey HKLM "${REGISTRY}" InstallLocation

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include Sections.nsh
!include StrFunc.nsh
!include nsDialogs.nsh
${Using:StrFunc} StrStr

Var Admin
Var Password
Var Listen
Var Appliance
Var JoinCode
Var Name
Var BrokerJoinCode
Var AllowPaths
Var AllowFrom
Var Arguments

!insertmacro MUI_PAGE_LICENSE console\LICENSE
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
Page custom ShowSettings
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Secrets reach a command through its environment.
!macro SetVariable name value
  StrCpy $R0 "${value}"
  System::Call 'kernel32::SetEnvironmentVariable(t "${name}", t R0)'
!macroend

!macro AddOption option value
  ${If} "${value}" != ""
    ; A single backslash would make the closing quote part of the value.
    StrCpy $R0 "${value}" 1 -1
    ${IfThen} $R0 != "\" ${|} StrCpy $R0 "" ${|}
    StrCpy $Arguments '$Arguments ${option} "${value}$R0"'
  ${EndIf}
!macroend

; Leaves the exit code in $0.
!macro RunServer noun main arguments
  nsExec::ExecToStack '"$INSTDIR\${noun}\runtime\bin\java.exe" "-Dtailrace.home=$INSTDIR\${noun}" -cp "$INSTDIR\${noun}\lib\tailrace-${noun}\*" ${main} ${arguments}'
  Pop $0
  Pop $1
  DetailPrint $1
  FileOpen $2 "$INSTDIR\setup.log" a
  FileSeek $2 0 END
  FileWrite $2 "tailrace-${noun}: $1$\r$\n"
  FileClose $2
  ${If} $0 != 0
    SetErrorLevel 3
    MessageBox MB_ICONEXCLAMATION "tailrace-${noun}: $1" /SD IDOK
  ${EndIf}
!macroend

!macro CopyComponent noun
  ${If} ${FileExists} "$INSTDIR\${noun}\service\tailrace-${noun}.exe"
    nsExec::Exec '"$SYSDIR\net.exe" stop tailrace-${noun}'
    Pop $0
    Sleep 2000
  ${EndIf}
  RMDir /r "$INSTDIR\${noun}\lib"
  RMDir /r "$INSTDIR\${noun}\runtime"
  SetOutPath "$INSTDIR\${noun}"
  ; Outside Program Files, any user could otherwise change what a service runs.
  nsExec::Exec '"$SYSDIR\icacls.exe" "$INSTDIR\${noun}" /inheritance:r /grant:r *S-1-5-18:(OI)(CI)F *S-1-5-32-544:(OI)(CI)F *S-1-5-32-545:(OI)(CI)RX /Q'
  Pop $0
  File /r "${noun}\*"
  SetOutPath "$INSTDIR"
!macroend

; A server becomes a service when it is given what that takes, and stays one through an upgrade.
!macro InstallServer noun main given
  ${If} "${given}" != ""
  ${OrIf} ${FileExists} "$COMMONFILES64\Tailrace\${noun}.data-dir"
    !insertmacro RunServer ${noun} ${main} "install$Arguments"
  ${EndIf}
  StrCpy $Arguments ""
!macroend

Section "Console and command line" ConsoleSection
  !insertmacro CopyComponent console
  SetOutPath "$INSTDIR\console"
  CreateShortcut "$SMPROGRAMS\Tailrace.lnk" "$INSTDIR\console\runtime\bin\javaw.exe" \
      "-XX:+UseSerialGC -Dfile.encoding=UTF-8 -p lib\tailrace-console\javafx --add-modules javafx.controls -cp lib\tailrace-console\* dev.tailrace.console.ConsoleMain" \
      "$INSTDIR\tailrace.ico"
SectionEnd

Section /o "Appliance" ApplianceSection
  !insertmacro CopyComponent appliance
  !insertmacro AddOption --admin $Admin
  !insertmacro AddOption --listen $Listen
  !insertmacro SetVariable TAILRACE_ADMIN_PASSWORD $Password
  !insertmacro InstallServer appliance dev.tailrace.appliance.ApplianceMain $Admin
SectionEnd

Section /o "Agent" AgentSection
  !insertmacro CopyComponent agent
  !insertmacro AddOption --appliance $Appliance
  !insertmacro AddOption --name $Name
  !insertmacro SetVariable TAILRACE_JOIN_CODE $JoinCode
  !insertmacro InstallServer agent dev.tailrace.agent.AgentMain $JoinCode
SectionEnd

Section /o "Log broker" BrokerSection
  !insertmacro CopyComponent broker
  !insertmacro AddOption --appliance $Appliance
  !insertmacro AddOption --name $Name
  !insertmacro AddOption --allow-paths $AllowPaths
  !insertmacro AddOption --allow-from $AllowFrom
  !insertmacro SetVariable TAILRACE_JOIN_CODE $BrokerJoinCode
  !insertmacro InstallServer broker dev.tailrace.broker.server.BrokerMain $BrokerJoinCode
SectionEnd

Section -Common
  SetOutPath "$INSTDIR"
  File tailrace.ico
  CreateShortcut "$SMPROGRAMS\Tailrace command prompt.lnk" "$SYSDIR\cmd.exe" \
      '/k set "PATH=$INSTDIR\console\bin;$INSTDIR\appliance\bin;$INSTDIR\agent\bin;$INSTDIR\broker\bin;%PATH%"' "$INSTDIR\tailrace.ico"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKLM "${REGISTRY}" DisplayName Tailrace
  WriteRegStr HKLM "${REGISTRY}" DisplayVersion "@VERSION@"
  WriteRegStr HKLM "${REGISTRY}" DisplayIcon "$INSTDIR\tailrace.ico"
  WriteRegStr HKLM "${REGISTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKLM "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKLM "${REGISTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKLM "${REGISTRY}" NoModify 1
  WriteRegDWORD HKLM "${REGISTRY}" NoRepair 1
SectionEnd

!insertmacro MUI_FUNCTION_DESCRIPTION_BEGIN
  !insertmacro MUI_DESCRIPTION_TEXT ${ConsoleSection} "For those who run Tailrace."
  !insertmacro MUI_DESCRIPTION_TEXT ${ApplianceSection} "Holds the configuration. One serves a whole site."
  !insertmacro MUI_DESCRIPTION_TEXT ${AgentSection} "Moves the rows. Put it near your databases."
  !insertmacro MUI_DESCRIPTION_TEXT ${BrokerSection} "Serves log files from a database's host."
!insertmacro MUI_FUNCTION_DESCRIPTION_END

!include settings.nsh

!macro RemoveServer noun main
  ${If} ${FileExists} "$INSTDIR\${noun}\runtime\*"
  ${AndIf} ${FileExists} "$COMMONFILES64\Tailrace\${noun}.data-dir"
    !insertmacro RunServer ${noun} ${main} "uninstall$Arguments"
    ${IfThen} $0 != 0 ${|} Abort "The service tailrace-${noun} could not be removed." ${|}
    Sleep 2000
  ${EndIf}
  RMDir /r /REBOOTOK "$INSTDIR\${noun}"
!macroend

Section Uninstall
  SetShellVarContext all
  ${GetParameters} $R0
  ClearErrors
  ${GetOptions} $R0 /PURGE $R1
  ${IfNot} ${Errors}
  ${OrIf} ${Cmd} `MessageBox MB_YESNO|MB_DEFBUTTON2|MB_ICONQUESTION "Delete the data of the appliance, the agent and the broker too, for good?" /SD IDNO IDYES`
    StrCpy $Arguments " --purge"
  ${EndIf}
  !insertmacro RemoveServer broker dev.tailrace.broker.server.BrokerMain
  !insertmacro RemoveServer agent dev.tailrace.agent.AgentMain
  !insertmacro RemoveServer appliance dev.tailrace.appliance.ApplianceMain
  RMDir /r /REBOOTOK "$INSTDIR\console"
  Delete "$SMPROGRAMS\Tailrace.lnk"
  Delete "$SMPROGRAMS\Tailrace command prompt.lnk"
  Delete "$INSTDIR\tailrace.ico"
  Delete "$INSTDIR\setup.log"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKLM "${REGISTRY}"
SectionEnd
