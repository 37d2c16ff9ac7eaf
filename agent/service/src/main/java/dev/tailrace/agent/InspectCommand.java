package dev.tailrace.agent;

import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.inspect.Inspection;
import dev.tailrace.engine.pipelines.Limits;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "inspect", description = "Prints the committed changes in a database's log files, as JSON lines.")
final class InspectCommand implements Callable<Integer> {
    @Option(
            names = "--engine",
            required = true,
            paramLabel = "ENGINE",
            description = "The engine that wrote the files.")
    private String engine = "";

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "The files, oldest first.")
    private List<Path> files = List.of();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        PrintWriter errors = requireNonNull(spec).commandLine().getErr();
        Inspection.of(engine)
                .print(
                        files,
                        Limits.configured().maxRowBytes(),
                        System.out,
                        remark -> errors.println("warning: " + remark.replaceAll("\\p{Cc}", "?")));
        return ExitCode.OK;
    }
}
