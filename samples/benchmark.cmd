@echo off
rem Times Tailrace beside the databases' own replication and Debezium. --help lists the options.
"%~dp0src\main\scripts\launch.cmd" dev.tailrace.samples.benchmark.Benchmark %*
