@echo off
rem Starts the Tailrace program that this file is named after. JAVA_HOME chooses the Java, and TAILRACE_JAVA_OPTS adds options.
setlocal EnableExtensions DisableDelayedExpansion
for %%I in ("%~dp0..") do set "TR_HOME=%%~fI"

rem The same defaults as in the launcher for POSIX shells, which gives the reasons.
set "TR_COLLECTOR=-XX:+UseSerialGC"
set "TR_MAIN="
set "TR_YOUNG="
set "TR_TUNING="
if /i "%~n0"=="tailrace" (
  set "TR_MAIN=dev.tailrace.cli.TailraceMain"
  set "TR_HEAP=-Xms64m -Xmn32m"
  set "TR_TUNING=-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=4 -XX:-UsePerfData"
)
if /i "%~n0"=="tailrace-appliance" (
  set "TR_MAIN=dev.tailrace.appliance.ApplianceMain"
  set "TR_COLLECTOR=-XX:+UseG1GC"
  set "TR_HEAP=-Xms64m -XX:MaxGCPauseMillis=20"
  set "TR_TUNING=-XX:+ExitOnOutOfMemoryError"
)
if /i "%~n0"=="tailrace-agent" (
  set "TR_MAIN=dev.tailrace.agent.AgentMain"
  set "TR_HEAP=-Xms64m -XX:MinHeapFreeRatio=20"
  set "TR_YOUNG=-Xmn24m"
  set "TR_TUNING=-XX:MaxInlineLevel=6 -XX:InlineSmallCode=1000"
)
if /i "%~n0"=="tailrace-broker" (
  set "TR_MAIN=dev.tailrace.broker.server.BrokerMain"
  set "TR_HEAP=-Xms24m -Xmn8m -Xmx64m"
  set "TR_TUNING=-XX:+ExitOnOutOfMemoryError"
)
if /i "%~n0"=="tailrace-console" (
  set "TR_MAIN=dev.tailrace.console.ConsoleMain"
  set "TR_HEAP=-Xms96m -Xmn32m"
)
set "TR_MODULES="
if /i "%~n0"=="tailrace-console" set TR_MODULES=--module-path "%TR_HOME%\lib\%~n0\javafx" --add-modules javafx.controls --enable-native-access=javafx.graphics -Dsun.misc.unsafe.memory.access=allow
if not defined TR_MAIN (
  >&2 echo error: A launcher cannot be renamed or copied. Put its folder on PATH instead. [WRONG_USAGE]
  exit /b 1
)

set "TR_JAVA=%TR_HOME%\runtime\bin\java.exe"
if exist "%TR_JAVA%" goto options
set "TR_JAVA="
if defined JAVA_HOME set "TR_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not defined JAVA_HOME for %%I in (java.exe) do set "TR_JAVA=%%~$PATH:I"
if exist "%TR_JAVA%" goto options
if defined JAVA_HOME (set "TR_WHY=JAVA_HOME holds no bin\java.exe.") else set "TR_WHY=There is no java on PATH, and JAVA_HOME is not set."
>&2 echo error: %TR_WHY% Install Java 17 or later, and put it on PATH or in JAVA_HOME. [JAVA_MISSING]
exit /b 1

:options
rem The JVM refuses two collectors, and sizes that contradict each other, so such defaults give way as a group.
setlocal EnableDelayedExpansion
set "TR_CHOSEN=. !TAILRACE_JAVA_OPTS! !JDK_JAVA_OPTIONS! !JAVA_TOOL_OPTIONS! !_JAVA_OPTIONS!"
set "TR_OWN=nothing"
for %%W in (-Xms -Xmx HeapSize RAMPercentage MaxRAM) do if not "!TR_CHOSEN:%%W=!"=="!TR_CHOSEN!" set "TR_OWN=heap"
for %%W in (-Xmn NewSize NewRatio) do if not "!TR_CHOSEN:%%W=!"=="!TR_CHOSEN!" set "TR_OWN=young"
for %%W in (Serial Parallel G1 Z Shenandoah Epsilon) do if not "!TR_CHOSEN:Use%%WGC=!"=="!TR_CHOSEN!" set "TR_OWN=collector"
rem Options of any kind rule out the class archive, and so does a character that the JVM would expand in its path.
set "TR_PLAIN=no"
if "!TR_CHOSEN: =!"=="." if defined USERPROFILE if "!USERPROFILE:%%=!"=="!USERPROFILE!" set "TR_PLAIN=yes"
endlocal & set "TR_OWN=%TR_OWN%" & set "TR_PLAIN=%TR_PLAIN%"
if not %TR_OWN%==nothing set "TR_HEAP="
if not %TR_OWN%==nothing if not %TR_OWN%==heap set "TR_YOUNG="
if %TR_OWN%==collector set "TR_COLLECTOR="

set TR_SHARING="-Xlog:all=warning,gc+ergo=error:stderr"
if /i not "%~n0"=="tailrace" goto run
if %TR_PLAIN%==no goto run
rem The archive lies in the profile, which Windows keeps from other users, and is named after the Java and the installation.
set "TR_CACHE=%USERPROFILE%\AppData\Local\tailrace\classes-1"
if not exist "%TR_CACHE%\" mkdir "%TR_CACHE%" 2>nul
if not exist "%TR_CACHE%\" goto run
set "TR_KEY=%TR_JAVA%%TR_HOME%"
set "TR_KEY=%TR_KEY:\=_%"
set "TR_KEY=%TR_KEY:/=_%"
set "TR_CLASSES=%TR_CACHE%\%TR_KEY::=%"
set TR_SHARING=-XX:-PrintWarnings "-XX:DumpLoadedClassList=%TR_CLASSES%.%%p" "-Dtailrace.classes.missing=%TR_CLASSES%"
if not exist "%TR_CLASSES%.jsa" goto run
rem Java 17 crashes on an archive that is cut short.
for %%I in ("%TR_CLASSES%.jsa") do set "TR_SIZE=%%~zI"
set "TR_WHOLE="
if exist "%TR_CLASSES%.size" set /p TR_WHOLE=<"%TR_CLASSES%.size"
setlocal EnableDelayedExpansion
if "!TR_WHOLE!"=="!TR_SIZE!" (endlocal & goto offer)
endlocal
del /f /q "%TR_CLASSES%.jsa" >nul 2>nul
goto run

:offer
set TR_SHARING=-XX:-PrintWarnings "-XX:SharedArchiveFile=%TR_CLASSES%.jsa" -XX:+VerifySharedSpaces "-Dtailrace.classes.offered=%TR_CLASSES%"

:run
"%TR_JAVA%" %TR_COLLECTOR% %TR_HEAP% %TR_YOUNG% %TR_TUNING% -Xlog:disable %TR_SHARING% -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 "-Dtailrace.home=%TR_HOME%" %TAILRACE_JAVA_OPTS% %TR_MODULES% -cp "%TR_HOME%\lib\%~n0\*" %TR_MAIN% %*
exit /b %ERRORLEVEL%
