package dev.tailrace.sqlserver.standin;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Stream;

/** The server's functions, for H2 to call. */
public final class Functions {
    private static final Map<String, String> ALIASES = Map.of(
            "STORED_TEXT", "storedText",
            "DATALENGTH", "dataLength",
            "QUOTENAME", "quoteName",
            "HAS_PERMS_BY_NAME", "hasPermission",
            "COLLATIONPROPERTY", "collationProperty",
            "SERVERPROPERTY", "serverProperty",
            "DB_NAME", "databaseName",
            "OBJECT_ID", "objectId",
            "SCHEMA_ID", "schemaId",
            "DATABASEPROPERTYEX", "databaseProperty");

    private Functions() {}

    static Stream<String> definitions() {
        return ALIASES.entrySet().stream()
                .map(alias -> "CREATE ALIAS dbo.%s FOR '%s.%s'"
                        .formatted(alias.getKey(), Functions.class.getName(), alias.getValue()));
    }

    public static byte[] storedText(String text, String national) {
        return text == null
                ? null
                : text.getBytes(national.isEmpty() ? Charset.forName("windows-1252") : StandardCharsets.UTF_16LE);
    }

    public static Long dataLength(org.h2.value.Value value) {
        return value.containsNull() ? null : (Long) (long) value.getBytes().length;
    }

    public static String quoteName(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    public static int hasPermission(String on, String kind, String permission) {
        return StandInSession.current().database().denied.contains(permission) ? 0 : 1;
    }

    public static Integer collationProperty(String collation, String property) {
        return collation == null ? null : (Integer) (collation.startsWith("Greek") ? 1253 : 1252);
    }

    public static String serverProperty(String property) {
        return StandInSession.current().database().properties.get(property);
    }

    public static String databaseName() {
        return StandInSession.current().database().name();
    }

    public static Integer objectId(String name) {
        return StandInSession.current().database().views.tables().stream()
                .filter(table -> table.inH2().equalsIgnoreCase(Dialect.toH2(name))
                        || table.name().toString().equalsIgnoreCase(name))
                .map(StandInTable::id)
                .findFirst()
                .orElse(null);
    }

    public static Integer objectId(String name, String kind) {
        return objectId(name);
    }

    public static Integer schemaId(String name) {
        return StandInSession.current().database().views.schemaId(name);
    }

    /** They are kept with the server's. */
    public static String databaseProperty(String database, String property) {
        return serverProperty(property);
    }
}
