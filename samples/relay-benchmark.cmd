@echo off
rem Times a relayed pipeline beside a direct one, over one long link. --help lists the options.
"%~dp0src\main\scripts\launch.cmd" dev.tailrace.samples.benchmark.RelayBenchmark %*
