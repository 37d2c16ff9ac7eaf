package dev.tailrace.mysql.statements;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.types.MysqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A type as a statement declares it, which leaves its character set open.
 *
 * @param name the catalog's, for whichever of its synonyms was written
 * @param sizes the numbers in its brackets
 */
public record DeclaredType(String name, List<Integer> sizes, List<String> labels, boolean unsigned, boolean zerofill) {
    private static final int MAX_VARCHAR_BYTES = 65_535;
    private static final int FLOAT_BITS = 24;
    private static final List<String> SIZED = List.of("tiny", "", "medium", "long");

    /** Each name, then its synonyms. One that begins another comes after it. */
    private static final List<List<String>> SYNONYMS = Stream.of(
                    "tinyint,int1",
                    "smallint,int2",
                    "mediumint,int3,middleint",
                    "int,integer,int4",
                    "bigint,int8",
                    "decimal,dec,numeric,fixed",
                    "float,float4",
                    "double,double precision,float8,real",
                    "varchar,char varying,character varying,varcharacter,nvarchar,nchar varchar,nchar varying",
                    "char,character,nchar",
                    "mediumblob,long varbinary",
                    "mediumtext,long varchar,long char varying,long")
            .map(line -> List.of(line.split(",", -1)))
            .toList();

    /** The display width of each integer that states none, signed and then unsigned. */
    private static final Map<String, List<Integer>> WIDTHS = Map.of(
            "tinyint", List.of(4, 3),
            "smallint", List.of(6, 5),
            "mediumint", List.of(9, 8),
            "int", List.of(11, 10),
            "bigint", List.of(20, 20));

    static DeclaredType read(Tokens sql, SessionState session) {
        if (session.mariaDb() && session.has(SessionState.OTHER_DIALECT)) {
            throw new UnreadException();
        }
        if (sql.accept("BOOL") || sql.accept("BOOLEAN")) {
            return new DeclaredType("tinyint", List.of(1), List.of(), false, false);
        }
        if (sql.accept("SERIAL")) {
            return new DeclaredType("bigint", List.of(), List.of(), true, false);
        }
        String name = name(sql, session);
        List<Integer> sizes = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (Tokens part : sql.sees("(") ? sql.bracketed().clauses() : List.<Tokens>of()) {
            boolean quoted = part.sees(Tokens.Kind.STRING);
            String text = part.name();
            if (part.hasNext() || !(quoted ? session.conveys(text) : text.matches("\\d{1,9}"))) {
                throw new UnreadException();
            } else if (quoted) {
                labels.add(text);
            } else {
                sizes.add(Integer.parseInt(text));
            }
        }
        boolean unsigned = false;
        boolean zerofill = false;
        while (sql.seesAny("SIGNED", "UNSIGNED", "ZEROFILL")) {
            zerofill |= sql.sees("ZEROFILL");
            unsigned |= !sql.name().equalsIgnoreCase("SIGNED");
        }
        return new DeclaredType(name, sizes, labels, unsigned, zerofill);
    }

    public boolean isText() {
        return name.endsWith("char") || name.endsWith("text") || !labels.isEmpty();
    }

    /**
     * The declaration that the catalog shows for it.
     *
     * @param charset counts only for text
     * @throws UnreadException when the server has made something else of it, or Tailrace does not know the type
     */
    public String declaration(String charset, boolean mariaDb) {
        boolean bytes = charset.equals(Collations.BINARY);
        int width = isText() ? Collations.width(charset) : 1;
        if (width == 0 || (name.startsWith("var") && (long) size(0) * width > MAX_VARCHAR_BYTES)) {
            throw new UnreadException();
        }
        String type = spelling(width, bytes, mariaDb);
        String declaration = !isText()
                ? type + (unsigned ? " unsigned" : "") + (zerofill ? " zerofill" : "")
                : bytes && labels.isEmpty()
                        ? type.replace("char", "binary").replace("text", "blob")
                        : MysqlType.declaration(type, bytes && !mariaDb ? null : charset);
        if (MysqlType.parse(declaration).isEmpty()) {
            throw new UnreadException();
        }
        return declaration;
    }

    /** The prefix of the smallest TEXT or BLOB that holds so many bytes. */
    public static String holding(long bytes) {
        int width = (Long.SIZE - Long.numberOfLeadingZeros(bytes) + Byte.SIZE - 1) / Byte.SIZE;
        return SIZED.get(Math.max(1, Math.min(SIZED.size(), width)) - 1);
    }

    private String spelling(int width, boolean bytes, boolean mariaDb) {
        List<Integer> widths = WIDTHS.get(name);
        if (widths != null) {
            boolean shown = mariaDb || zerofill || (name.equals("tinyint") && size(0) == 1 && !unsigned);
            return shown ? name + "(" + (size(0) > 0 ? size(0) : widths.get(unsigned ? 1 : 0)) + ")" : name;
        }
        return switch (name) {
            case "decimal" ->
                "decimal(" + (size(0) > 0 ? size(0) : 10) + "," + (sizes.size() > 1 ? sizes.get(1) : 0) + ")";
            case "float", "double" ->
                sizes.size() > 1
                        ? name + "(" + size(0) + "," + sizes.get(1) + ")"
                        : size(0) > FLOAT_BITS ? "double" : name;
            case "bit" -> "bit(" + Math.max(1, size(1)) + ")";
            case "char", "binary", "varchar", "varbinary" -> name + "(" + size(1) + ")";
            case "vector" -> "vector(" + size(2048) + ")";
            case "time", "datetime", "timestamp" -> size(0) > 0 ? name + "(" + size(0) + ")" : name;
            case "year" -> mariaDb ? "year(" + (size(4) == 2 ? 2 : 4) + ")" : name;
            case "text", "blob" -> size(0) > 0 ? holding((long) size(0) * width) + name : name;
            case "geometrycollection" -> mariaDb ? name : "geomcollection";
            case "enum", "set" ->
                MysqlType.labelled(
                        name,
                        labels.stream()
                                .map(label -> bytes ? label : MysqlType.unpadded(label))
                                .toList());
            default -> name;
        };
    }

    private int size(int otherwise) {
        return sizes.isEmpty() ? otherwise : sizes.get(0);
    }

    private static String name(Tokens sql, SessionState session) {
        sql.accept("NATIONAL");
        if (session.has(SessionState.REAL_AS_FLOAT) && sql.accept("REAL")) {
            return "float";
        }
        if (session.mariaDb() && sql.accept("JSON")) {
            return "longtext";
        }
        for (List<String> names : SYNONYMS) {
            if (names.stream().skip(1).anyMatch(synonym -> sql.accept(synonym.split(" ", -1)))) {
                return names.get(0);
            }
        }
        return sql.identifier().toLowerCase(Locale.ROOT);
    }
}
