@echo off
rem Builds the distribution and the samples where they are missing, then runs a sample: launch MAIN_CLASS [ARGUMENT...]
setlocal EnableExtensions DisableDelayedExpansion
for %%I in ("%~dp0..\..\..\..") do set "TR_ROOT=%%~fI"
set "TR_DISTRIBUTION=%TR_ROOT%\installers\target\tailrace"
set "TR_BUILT=%TR_ROOT%\samples\target"
set "TR_DEBEZIUM=%TR_ROOT%\samples\debezium\target"

set "TR_JAVA="
if defined JAVA_HOME set "TR_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not defined JAVA_HOME for %%I in (java.exe) do set "TR_JAVA=%%~$PATH:I"
if not exist "%TR_JAVA%" (
  >&2 echo error: Cannot find java.exe. Install JDK 17 or later, and put it on PATH or in JAVA_HOME.
  exit /b 1
)

if exist "%TR_DISTRIBUTION%\share\engines.json" if exist "%TR_BUILT%\tailrace-samples.jar" if exist "%TR_DEBEZIUM%\tailrace-debezium.jar" goto run
>&2 echo Building Tailrace. The first build downloads its libraries, which may take some minutes.
call mvn -B -q -Dquick -DskipTests -f "%TR_ROOT%\pom.xml" package -pl samples -am 1>&2
if errorlevel 1 (
  >&2 echo error: The build failed. It needs Maven 3.8.7 or later on PATH.
  exit /b 1
)

:run
"%TR_JAVA%" -XX:+UseSerialGC "-Dtailrace.distribution=%TR_DISTRIBUTION%" "-Dtailrace.debezium=%TR_DEBEZIUM%" -cp "%TR_BUILT%\tailrace-samples.jar;%TR_BUILT%\lib\*" %*
exit /b %ERRORLEVEL%
