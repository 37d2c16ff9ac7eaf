@echo off
rem Times the appliance under a large fleet. --help lists the options.
"%~dp0src\main\scripts\launch.cmd" dev.tailrace.samples.benchmark.ApplianceBenchmark %*
