package dev.tailrace.postgres.prepare;

import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.catalog.Types;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Gives one column another type. A cast rounds and cuts without a word, so every value must first come back from it as it was. */
public final class Retyping {
    private static final Pattern EXACT_NUMBER = Pattern.compile("smallint|integer|bigint|numeric(\\(.*\\))?");

    /**
     * A question about a column.
     *
     * @param query answers true, or fails, when a value would change
     */
    public record Guard(String column, String declaration, String query) {}

    private final Relation.Attribute own;
    private final String ownBase;
    private final Attribute wanted;

    Retyping(Types types, Relation.Attribute own, Attribute wanted) {
        this.own = own;
        this.ownBase = types.baseDeclaration(own);
        this.wanted = wanted;
    }

    /** Whether the column holds every value of the wanted type as it is. */
    boolean holdsAll() {
        return own.declaration().equals(wanted.declaration()) || Declarations.fits(wanted.declaration(), ownBase);
    }

    /** A column that had the source's very type keeps to it. One that was given a wider type stays so. */
    boolean isNeeded(Optional<String> former) {
        return !own.declaration().equals(wanted.declaration())
                && (!holdsAll() || former.equals(Optional.of(own.declaration())));
    }

    Alteration.Step step(CatalogView view, String alter, String relation) throws SQLException {
        String column = Sql.quote(wanted.name());
        String type = wanted.declaration();
        String retype = alter + " ALTER COLUMN " + column + " TYPE " + type
                + (wanted.collation() == null ? "" : " COLLATE " + wanted.collation());
        if (Declarations.fits(ownBase, type)) {
            return new Alteration.Step(retype);
        }
        String converted = column + cast(view, ownBase, type);
        String differs = EXACT_NUMBER.matcher(ownBase).matches()
                        && EXACT_NUMBER.matcher(type).matches()
                ? converted + " <> " + column
                : converted + cast(view, type, ownBase) + "::text COLLATE \"C\" IS DISTINCT FROM " + column + "::text";
        return new Alteration.Step(
                retype + " USING " + converted,
                new Guard(wanted.name(), type, "SELECT EXISTS (SELECT FROM " + relation + " WHERE " + differs + ")"));
    }

    /** Through text, where the server has no cast or does not have the type yet. */
    private static String cast(CatalogView view, String from, String to) throws SQLException {
        return (view.understands("SELECT NULL::" + from + "::" + to + " WHERE false") ? "::" : "::text::") + to;
    }
}
