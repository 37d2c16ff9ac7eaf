; Where the settings come from: the command line, the environment, and a page.

; GetOptions would end a value at the first slash of a URL. $9 is the array of arguments, and $5 their number.
!macro ReadOption option variable
  StrLen $R3 "/${option}="
  ${For} $R1 1 $5
    IntOp $R2 $R1 - 1
    IntOp $R2 $R2 * ${NSIS_PTR_SIZE}
    IntPtrOp $R2 $9 + $R2
    System::Call '*$R2(w .R0)'
    StrCpy $R2 $R0 $R3
    ${IfThen} $R2 == "/${option}=" ${|} StrCpy ${variable} $R0 "" $R3 ${|}
  ${Next}
!macroend

; What is installed already is upgraded with the rest.
!macro Choose noun section
  ${StrStr} $R0 ",$8," ",${noun},"
  ${If} ${FileExists} "$INSTDIR\${noun}\runtime\*"
    SectionSetFlags ${section} ${SF_SELECTED}
    !insertmacro SetSectionFlag ${section} ${SF_RO}
  ${ElseIf} $R0 != ""
    !insertmacro SelectSection ${section}
  ${Else}
    !insertmacro UnselectSection ${section}
  ${EndIf}
  ${IfThen} $R0 != "" ${|} StrCpy $7 "$7,${noun}" ${|}
!macroend

Function .onInit
  SetShellVarContext all
  StrCpy $0 $CMDLINE
  System::Call 'shell32::CommandLineToArgvW(w r0, *i .r5) p .r9'
  ReadEnvStr $Password TAILRACE_ADMIN_PASSWORD
  ReadEnvStr $JoinCode TAILRACE_JOIN_CODE
  !insertmacro ReadOption ADMIN $Admin
  !insertmacro ReadOption LISTEN $Listen
  !insertmacro ReadOption APPLIANCE $Appliance
  !insertmacro ReadOption JOINCODE $JoinCode
  !insertmacro ReadOption BROKERJOINCODE $BrokerJoinCode
  !insertmacro ReadOption NAME $Name
  !insertmacro ReadOption ALLOWPATHS $AllowPaths
  !insertmacro ReadOption ALLOWFROM $AllowFrom

  StrCpy $8 console
  ${IfThen} ${FileExists} "$INSTDIR\uninstall.exe" ${|} StrCpy $8 "" ${|}
  !insertmacro ReadOption COMPONENTS $8
  StrCpy $7 ""
  !insertmacro Choose console ${ConsoleSection}
  !insertmacro Choose appliance ${ApplianceSection}
  !insertmacro Choose agent ${AgentSection}
  !insertmacro Choose broker ${BrokerSection}
  StrLen $R0 ",$8"
  StrLen $R1 $7
  ${If} $8 != ""
  ${AndIf} $R0 <> $R1
    MessageBox MB_ICONSTOP "/COMPONENTS takes console, appliance, agent and broker, separated by commas." /SD IDOK
    SetErrorLevel 2
    Quit
  ${EndIf}

  ; A broker alone takes the one code that was given.
  ${IfNot} ${SectionIsSelected} ${AgentSection}
  ${AndIf} $BrokerJoinCode == ""
    StrCpy $BrokerJoinCode $JoinCode
  ${EndIf}
FunctionEnd

; One line of the page, which keeps its variable up to date. $6 is how far down it goes.
!macro Line kind caption variable
  ${NSD_CreateLabel} 0 "$6u" 48% 12u "${caption}"
  Pop $0
  ${NSD_Create${kind}} 50% "$6u" 49% 12u "$${variable}"
  Pop $0
  ${NSD_OnChange} $0 Keep${variable}
  IntOp $6 $6 + 15
!macroend

!macro Keeper variable
  Function Keep${variable}
    Pop $0
    ${NSD_GetText} $0 $${variable}
  FunctionEnd
!macroend
!insertmacro Keeper Admin
!insertmacro Keeper Password
!insertmacro Keeper Appliance
!insertmacro Keeper JoinCode
!insertmacro Keeper BrokerJoinCode
!insertmacro Keeper AllowPaths
!insertmacro Keeper AllowFrom

Function ShowSettings
  ${IfNot} ${SectionIsSelected} ${ApplianceSection}
  ${AndIfNot} ${SectionIsSelected} ${AgentSection}
  ${AndIfNot} ${SectionIsSelected} ${BrokerSection}
    Abort
  ${EndIf}
  !insertmacro MUI_HEADER_TEXT "Services" "Leave these empty for an upgrade, or to run each server's install command later."
  nsDialogs::Create 1018
  Pop $0
  StrCpy $6 0
  ${If} ${SectionIsSelected} ${ApplianceSection}
    !insertmacro Line Text "The first admin's email" Admin
    !insertmacro Line Password "That admin's password" Password
  ${EndIf}
  ${If} ${SectionIsSelected} ${AgentSection}
  ${OrIf} ${SectionIsSelected} ${BrokerSection}
    !insertmacro Line Text "The appliance, as https://HOST:8443" Appliance
  ${EndIf}
  ${If} ${SectionIsSelected} ${AgentSection}
    !insertmacro Line Text "The agent's join code" JoinCode
  ${EndIf}
  ${If} ${SectionIsSelected} ${BrokerSection}
    !insertmacro Line Text "The broker's join code" BrokerJoinCode
    !insertmacro Line Text "The log's folders" AllowPaths
    !insertmacro Line Text "The agents' addresses" AllowFrom
  ${EndIf}
  nsDialogs::Show
FunctionEnd
