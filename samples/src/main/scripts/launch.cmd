@echo off
rem Builds the distribution and the samples where they are missing, then runs a sample: launch MAIN_CLASS [ARGUMENT...]
setlocal EnableExtensions DisableDelayedExpansion
for %%I in ("%~dp0..\..\..\..") do set "TR_ROOT=%%~fI"
set "TR_DISTRIBUTION=%TR_ROOT%\installers\target\tailrace"
set "TR_BUILT=%TR_ROOT%\samples\target"
set "TR_DEBEZIUM=%TR_ROOT%\samples\debezium\target"
set "TR_JMH=%TR_ROOT%\samples\jmh\target"

set "TR_JAVA="
if defined JAVA_HOME set "TR_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not defined JAVA_HOME for %%I in (java.exe) do set "TR_JAVA=%%~$PATH:I"
if not exist "%TR_JAVA%" (
  >&2 echo error: Cannot find java.exe. Install JDK 17 or later, and put it on PATH or in JAVA_HOME.
  exit /b 1
)

rem The microbenchmarks have a class path of their own, and need no distribution.
if not "%~1"=="org.openjdk.jmh.Main" goto samples
set "TR_MODULE=samples/jmh"
set "TR_PATH=%TR_JMH%\tailrace-jmh.jar;%TR_JMH%\lib\*"
if exist "%TR_JMH%\tailrace-jmh.jar" goto run
goto build

:samples
set "TR_MODULE=samples"
set "TR_PATH=%TR_BUILT%\tailrace-samples.jar;%TR_BUILT%\lib\*"
if exist "%TR_DISTRIBUTION%\share\engines.json" if exist "%TR_BUILT%\tailrace-samples.jar" if exist "%TR_DEBEZIUM%\tailrace-debezium.jar" goto run

:build
>&2 echo Building Tailrace. The first build downloads its libraries, which may take some minutes.
call mvn -B -q -Dquick -DskipTests -f "%TR_ROOT%\pom.xml" package -pl %TR_MODULE% -am 1>&2
if errorlevel 1 (
  >&2 echo error: The build failed. It needs Maven 3.8.7 or later on PATH.
  exit /b 1
)

:run
"%TR_JAVA%" -XX:+UseSerialGC "-Dtailrace.distribution=%TR_DISTRIBUTION%" "-Dtailrace.debezium=%TR_DEBEZIUM%" -cp "%TR_PATH%" %*
exit /b %ERRORLEVEL%
