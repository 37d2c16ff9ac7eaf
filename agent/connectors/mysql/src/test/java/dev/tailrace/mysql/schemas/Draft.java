package dev.tailrace.mysql.schemas;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random table of one row, and a random statement that alters it. The server may refuse either. */
record Draft(String table, String create, String insert, String mode, String alter) {
    /** Types of a family, then values that at least one of them takes. */
    private static final List<List<String>> FAMILIES = Stream.of(
                    "TINYINT;TINYINT UNSIGNED;BOOL;SMALLINT;MEDIUMINT UNSIGNED;INT;INT(4) ZEROFILL;BIGINT;BIGINT UNSIGNED;DECIMAL(3);DECIMAL(5,2);DECIMAL(22,2);DECIMAL(30,4) UNSIGNED;YEAR"
                            + "|0;1;-1;127;-128;255;2155;1.25;'1.5';4294967295;-9223372036854775808;18446744073709551615;TRUE;'07';1e2;0x10",
                    "FLOAT;FLOAT(5);FLOAT(40);FLOAT(7,2);DOUBLE;DOUBLE(12,3);REAL;DOUBLE UNSIGNED|0;0.1;-0.0;-2.5;16777217;1e30;1e-50;'3.14159265358979';12345.675",
                    "CHAR(3);CHAR(9);VARCHAR(3);VARCHAR(300);TINYTEXT;TEXT;MEDIUMTEXT;CHAR(4) CHARSET latin1;VARCHAR(9) CHARSET latin1;TEXT CHARSET latin1;VARCHAR(9) CHARSET ascii;NCHAR(5);VARCHAR(9) CHARSET utf16;VARCHAR(9) CHARSET cp1251;VARCHAR(9) BINARY;VARCHAR(9) COLLATE utf8mb4_bin"
                            + "|'';'a';'a ';' ';'é';'€';'я';'😀';'a\\\\b';'it''s';'\\0';12;1.50;x'41';N'n';_latin1'a'",
                    "BINARY(2);BINARY(4);VARBINARY(2);VARBINARY(300);TINYBLOB;BLOB;BLOB(300);CHAR(3) CHARSET binary|'';'a';'é';'a ';x'00';x'ff00';0xA;b'1';7",
                    "DATE;DATETIME;DATETIME(3);DATETIME(6);TIMESTAMP;TIMESTAMP(4)"
                            + "|'2024-02-29';'2024-02-29 23:59:59.5';'1970-01-02 00:00:00';'0000-00-00';'2020-00-10';'9999-12-31 23:59:59.999999';20200102;0;'2020-01-02T03:04:05';'2020-01-02 03:04:05+02:00';NOW()",
                    "TIME;TIME(2);TIME(6)|'00:00:00';'-00:00:00.25';'838:59:59';'-1:02:03';'1 02:03:04';1234;'10:11'",
                    "ENUM('a','b');ENUM('a','b','c');ENUM('b','a');ENUM('A','b');ENUM('z','a');ENUM('2','1');ENUM('a','é') CHARSET latin1;SET('a','b');SET('a','b','c');SET('b','a')|'a';'b';'A';'';'b,a';'a ';'é';'1';1",
                    "BIT;BIT(8);BIT(9);BIT(64)|0;1;255;b'1';b'';x'0100';'a';TRUE")
            .map(family -> List.of(family.split("\\|", -1)))
            .toList();

    private static final List<String> MODES = List.of(
            "DEFAULT",
            "DEFAULT",
            "''",
            "'STRICT_ALL_TABLES'",
            "'PAD_CHAR_TO_FULL_LENGTH,STRICT_ALL_TABLES'",
            "'NO_BACKSLASH_ESCAPES,REAL_AS_FLOAT'");
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e");
    private static final int COLUMNS = 3;

    static Draft draw(String table, Random random) {
        List<List<String>> families =
                Stream.generate(() -> one(random, FAMILIES)).limit(COLUMNS).toList();
        return new Draft(
                table,
                IntStream.range(0, COLUMNS)
                        .mapToObj(index -> NAMES.get(index) + " " + type(random, families.get(index)))
                        .collect(joining(
                                ", ",
                                "CREATE TABLE " + table + " (id INT PRIMARY KEY, ",
                                ") CHARSET " + one(random, List.of("utf8mb4", "latin1")))),
                families.stream()
                        .map(family -> random.nextInt(6) == 0 ? "NULL" : value(random, family))
                        .collect(joining(", ", "INSERT IGNORE INTO " + table + " VALUES (1, ", ")")),
                "SET time_zone = '-02:00', sql_mode = " + one(random, MODES),
                Stream.generate(() -> clause(random, families))
                        .limit(1 + random.nextInt(2) * random.nextInt(3))
                        .collect(joining(", ", "ALTER TABLE " + table + " ", "")));
    }

    private static String clause(Random random, List<List<String>> families) {
        int old = random.nextInt(COLUMNS);
        String name = NAMES.get(old);
        List<String> family = one(random, FAMILIES);
        String place = one(random, List.of("", "", " FIRST", " AFTER " + one(random, NAMES)));
        return switch (random.nextInt(12)) {
            case 0 -> "DROP " + name;
            case 1 -> "RENAME COLUMN " + name + " TO " + one(random, NAMES);
            case 2 -> "CHANGE " + name + " " + one(random, NAMES) + " " + type(random, families.get(old)) + place;
            case 3, 4, 5 -> "MODIFY " + name + " " + type(random, families.get(old)) + place;
            case 6 ->
                one(random, List.of("CONVERT TO CHARACTER SET ", "CHARSET "))
                        + one(random, List.of("utf8mb4", "latin1", "utf16"));
            case 7 -> "ADD " + one(random, NAMES) + " " + type(random, family) + place;
            default ->
                "ADD " + NAMES.get(COLUMNS + random.nextInt(2)) + " " + type(random, family) + " DEFAULT "
                        + one(random, List.of("%s", "%s", "(%s)")).replace("%s", value(random, family)) + place;
        };
    }

    private static String type(Random random, List<String> family) {
        return one(random, List.of(family.get(0).split(";", -1))) + one(random, List.of("", " NULL", " NOT NULL"));
    }

    private static String value(Random random, List<String> family) {
        return one(random, List.of(family.get(1).split(";", -1)));
    }

    private static <T> T one(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
