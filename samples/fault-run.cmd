@echo off
rem Kills, freezes and cuts off Tailrace and its databases under traffic, and checks that nothing is lost. --help lists the options.
"%~dp0src\main\scripts\launch.cmd" dev.tailrace.samples.faults.FaultRun %*
