package dev.tailrace.connectors.jdbc;

import dev.tailrace.api.tables.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The other pipelines in a ledger that write tables which a new load wants. */
public record Rivals(List<Writer> writers) {
    /** A table, and a pipeline that may still commit to it. */
    public record Writer(TableName table, String pipeline) {
        /** Reads the table's schema, its name, and the pipeline. */
        public static Writer read(ResultSet row) throws SQLException {
            return new Writer(new TableName(row.getString(1), row.getString(2)), row.getString(3));
        }
    }

    public static Rivals among(List<Writer> others, List<TableName> wanted) {
        Set<TableName> tables = Set.copyOf(wanted);
        return new Rivals(others.stream()
                .filter(writer -> tables.contains(writer.table()))
                .sorted(Comparator.comparing(Writer::table))
                .toList());
    }

    public List<String> pipelines() {
        return writers.stream().map(Writer::pipeline).distinct().toList();
    }

    public List<TableName> tables() {
        return writers.stream().map(Writer::table).distinct().toList();
    }

    /** The first of the tables that one of them loses. */
    public TableName tableOf(String pipeline) {
        return writers.stream()
                .filter(writer -> writer.pipeline().equals(pipeline))
                .findFirst()
                .orElseThrow()
                .table();
    }
}
