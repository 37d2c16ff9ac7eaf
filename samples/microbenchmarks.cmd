@echo off
rem Measures the time and the allocation for each change in decode, fold and spool. Arguments go to JMH, and -h lists them.
"%~dp0src\main\scripts\launch.cmd" org.openjdk.jmh.Main -prof gc %*
