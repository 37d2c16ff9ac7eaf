@echo off
rem Times a compare of two PostgreSQL servers. --help lists the options.
"%~dp0src\main\scripts\launch.cmd" dev.tailrace.samples.benchmark.CompareBenchmark %*
