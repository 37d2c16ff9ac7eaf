package dev.tailrace.postgres.cutover;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.cutover.Fixture;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An index, a constraint or a default, of a table or of a domain. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Part.Index.class, name = "index"),
    @JsonSubTypes.Type(value = Part.Condition.class, name = "condition"),
    @JsonSubTypes.Type(value = Part.ForeignKey.class, name = "foreign_key"),
    @JsonSubTypes.Type(value = Part.Default.class, name = "default")
})
sealed interface Part {
    /** Its table or its domain. */
    TableName owner();

    /** Of a default, its column's. */
    String name();

    /** Equal for two parts of one kind that do the same. */
    String signature();

    Fixture fixture();

    /** Whether it uses a function, a type or the like that does not come with the server. */
    boolean needy();

    /**
     * An index, with the constraint that it may stand behind.
     *
     * @param method from USING on
     * @param columns none when it is partial, or over an expression
     */
    record Index(
            TableName owner,
            String name,
            boolean unique,
            String method,
            @Nullable String constraint,
            List<String> columns,
            boolean needy)
            implements Part {
        private static final Pattern STORAGE = Pattern.compile(" WITH \\((?:[a-z_.]++=(?:'[^']*+'|\\w++)(?:, )?)++\\)");
        private static final String PRIMARY = "PRIMARY KEY";

        @Override
        public String signature() {
            String definition = constraint != null && !unique ? constraint : (unique ? "UNIQUE " : "") + method;
            return STORAGE.matcher(definition).replaceFirst("");
        }

        @Override
        public Fixture fixture() {
            return Fixture.of(Gap.Kind.INDEX, owner, name, columns.isEmpty() ? null : Fixture.over(columns, unique));
        }

        boolean isPrimary() {
            return constraint != null && constraint.startsWith(PRIMARY);
        }

        boolean isDeferrable() {
            return constraint != null && (constraint.endsWith(" DEFERRABLE") || isDeferred());
        }

        boolean isDeferred() {
            return constraint != null && constraint.endsWith(" INITIALLY DEFERRED");
        }

        /** {@code secondary} makes a unique key of a primary one. */
        String statement(TableName table, String as, boolean secondary) {
            if (constraint == null) {
                return "CREATE " + (unique ? "UNIQUE " : "") + "INDEX " + Sql.quote(as) + " ON " + Sql.quote(table)
                        + " " + method;
            }
            return "ALTER TABLE " + Sql.quote(table) + " ADD CONSTRAINT " + Sql.quote(as) + " "
                    + (secondary && isPrimary() ? "UNIQUE" + constraint.substring(PRIMARY.length()) : constraint);
        }
    }

    record Condition(TableName owner, boolean ofDomain, String name, String definition, boolean needy) implements Part {
        /** The definition of a domain's NOT NULL, which the catalog keeps apart from its checks. */
        static final String NOT_NULL = "NOT NULL";

        @Override
        public String signature() {
            return enforced(definition);
        }

        @Override
        public Fixture fixture() {
            return Fixture.of(Gap.Kind.CHECK, owner, name, name);
        }

        String statement(TableName on, String as) {
            return "ALTER " + (ofDomain ? "DOMAIN " : "TABLE ") + Sql.quote(on)
                    + (definition.equals(NOT_NULL) ? " SET " : " ADD CONSTRAINT " + Sql.quote(as) + " ") + definition;
        }
    }

    /** Its definition is {@code head}, the parent's name, and {@code tail}. */
    record ForeignKey(TableName owner, String name, List<String> columns, String head, TableName parent, String tail)
            implements Part {
        @Override
        public String signature() {
            return head + Sql.quote(parent) + enforced(tail);
        }

        @Override
        public Fixture fixture() {
            return Fixture.of(Gap.Kind.FOREIGN_KEY, owner, name, Fixture.over(columns, false));
        }

        @Override
        public boolean needy() {
            return false;
        }

        ForeignKey onto(TableName other) {
            return new ForeignKey(owner, name, columns, head, other, tail);
        }

        String statement(TableName table, String as) {
            return "ALTER TABLE " + Sql.quote(table) + " ADD CONSTRAINT " + Sql.quote(as) + " " + head
                    + Sql.quote(parent) + tail;
        }
    }

    /**
     * How a column gets a value that nobody gives.
     *
     * @param expression absent for an identity
     * @param sequences the OIDs of those that it draws from
     */
    record Default(
            TableName owner,
            boolean ofDomain,
            String name,
            @Nullable String expression,
            List<Long> sequences,
            boolean needy)
            implements Part {
        @Override
        public String signature() {
            return name + " " + expression;
        }

        @Override
        public Fixture fixture() {
            return Fixture.of(Gap.Kind.DEFAULT, owner, name, Fixture.filling(name, isNumbering()));
        }

        boolean isNumbering() {
            return !sequences.isEmpty();
        }

        /** What a statement about it begins with. */
        String alter(TableName on) {
            return ofDomain
                    ? "ALTER DOMAIN " + Sql.quote(on)
                    : "ALTER TABLE ONLY " + Sql.quote(on) + " ALTER COLUMN " + Sql.quote(name);
        }
    }

    /** A constraint that old rows were not held to binds new ones all the same. */
    private static String enforced(String definition) {
        return definition.replaceFirst(" NOT VALID$", "");
    }
}
