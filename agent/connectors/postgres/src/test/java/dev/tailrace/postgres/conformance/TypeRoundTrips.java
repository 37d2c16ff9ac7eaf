package dev.tailrace.postgres.conformance;

import static java.util.stream.Collectors.joining;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a case of the list in types.txt. Each value goes through the load and the stream, in a few rows and in many, as a
 * column, in an array, in a key where it can, in a table with no key, and in one with no array, whose sets need no stage.
 */
final class TypeRoundTrips {
    private static final String FEW = "copy = 1";
    private static final String MANY = "copy > 1";
    private static final int COPIES = 40;

    private record Type(boolean key, String declaration, List<String> literals) {
        String keyed() {
            return PostgresDatabase.quote(declaration);
        }

        String keyless() {
            return PostgresDatabase.quote(declaration + " with no key");
        }

        String plain() {
            return PostgresDatabase.quote(declaration + " with no array");
        }

        String create() {
            String bare = declaration.replaceFirst(" COLLATE .*", "");
            String values = IntStream.range(0, literals.size())
                    .mapToObj(index -> "(" + (index + 1) + ", CAST(" + literals.get(index) + " AS " + bare + "))")
                    .collect(joining(", "));
            return String.join(
                    "; ",
                    "CREATE TABLE %s (n int, copy int, v %s, later %s, many %s[], PRIMARY KEY (n, copy%s))"
                            .formatted(keyed(), declaration, declaration, bare, key ? ", v" : ""),
                    "INSERT INTO %s SELECT n, copy, v, NULL, ARRAY[v, v] FROM (VALUES %s) list (n, v), generate_series(1, %d) copy"
                            .formatted(keyed(), values, COPIES),
                    "CREATE TABLE %s AS TABLE %s".formatted(keyless(), keyed()),
                    "ALTER TABLE %s REPLICA IDENTITY FULL".formatted(keyless()),
                    "CREATE TABLE %s AS SELECT n, copy, v, later, 0 AS many FROM %s".formatted(plain(), keyed()),
                    "ALTER TABLE %s ADD PRIMARY KEY (n, copy%s)".formatted(plain(), key ? ", v" : ""));
        }
    }

    private TypeRoundTrips() {}

    static HardCase asCase() {
        List<Type> types = Machine.read(HardCase.resource("types.txt"))
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> List.of(line.split(" \\| ", -1)))
                .map(fields -> new Type(fields.get(0).equals("key"), fields.get(1), fields.subList(2, fields.size())))
                .toList();
        StringBuilder script = new StringBuilder("-- setup\n");
        types.forEach(type -> script.append(type.create()).append(";\n"));
        script.append("-- stream\n");
        for (String rows : List.of(FEW, MANY)) {
            // What is left shows each way in: rows with n < 0 were inserted, copy 2 was loaded, and the rest updated.
            for (String change : List.of(
                    "INSERT INTO # SELECT n * sign, copy, v, later, many FROM #, (VALUES (-1), (100)) signs (sign) WHERE ",
                    "UPDATE # SET later = v WHERE n > 0 AND copy <> 2 AND ",
                    "DELETE FROM # WHERE n >= 100 AND ")) {
                script.append(types.stream()
                        .flatMap(type -> Stream.of(type.keyed(), type.keyless(), type.plain()))
                        .map(table -> change.replace("#", table) + rows)
                        .collect(joining("; ", "", ";\n")));
            }
        }
        return new HardCase("types", script.toString());
    }
}
