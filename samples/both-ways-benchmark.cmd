@echo off
rem Times a backlog with and without the other direction running. --help lists the options.
"%~dp0src\main\scripts\launch.cmd" dev.tailrace.samples.benchmark.BothWaysBenchmark %*
