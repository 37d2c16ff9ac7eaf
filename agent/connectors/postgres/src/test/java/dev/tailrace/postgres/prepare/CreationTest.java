package dev.tailrace.postgres.prepare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.target.TargetCatalog.Review;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreationTest {
    @ParameterizedTest
    @CsvSource({"14,18", "18,14", "15,15"})
    void aCreatedTableIsDescribedAsItsSourceIs(int sourceVersion, int targetVersion) {
        Pair pair = Pair.of(sourceVersion, targetVersion);
        pair.source().execute("""
                CREATE SCHEMA kinds; CREATE SCHEMA "Odd ""one"; CREATE SCHEMA ext; CREATE EXTENSION citext SCHEMA ext;
                CREATE EXTENSION fuzzystrmatch SCHEMA ext;
                CREATE COLLATION kinds.bytewise (locale = 'C');
                CREATE TYPE kinds.mood AS ENUM ('low', 'it''s "a\\b"?', '');
                CREATE DOMAIN kinds.percent AS numeric(5, 2) CHECK (VALUE < 100);
                CREATE DOMAIN kinds.word AS text COLLATE kinds.bytewise;
                CREATE TYPE kinds.spot AS (x kinds.percent, "y?" kinds.mood[], z text COLLATE "C", e ext.citext);
                CREATE TYPE kinds.span AS RANGE (subtype = kinds.percent, multirange_type_name = kinds.spans);
                CREATE TABLE zebra (id int PRIMARY KEY, name text NOT NULL, twice int GENERATED ALWAYS AS (id * 2) STORED);
                CREATE TABLE foal (age int, PRIMARY KEY (id)) INHERITS (zebra);
                CREATE TABLE a_stable (id int PRIMARY KEY, resident zebra);
                CREATE TABLE "Odd ""one"."Order ""Lines""; --" ("select" int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "?" kinds.spot[],
                    s kinds.spans, w kinds.word UNIQUE, t text COLLATE kinds.bytewise, j jsonb, n int NOT NULL, UNIQUE (t, n) DEFERRABLE,
                    has bool GENERATED ALWAYS AS (j ? '{a}') STORED, sound text GENERATED ALWAYS AS (ext.soundex(j::text)) STORED);
                CREATE TABLE by_index (a int NOT NULL); CREATE UNIQUE INDEX by_a ON by_index (a); ALTER TABLE by_index REPLICA IDENTITY USING INDEX by_a;
                CREATE TABLE sale (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE sale_rest PARTITION OF sale DEFAULT
                """);
        assertThat(pair.review().missing()).isEqualTo(pair.source().tables());

        pair.prepare(name -> name);

        pair.target().execute("ALTER TABLE by_index REPLICA IDENTITY USING INDEX by_a");
        assertThat(Pair.describe(pair.target()))
                .usingRecursiveComparison()
                .ignoringFields("layout.id", "layout.columns.typeId", "lineage")
                .isEqualTo(Pair.describe(pair.source()));
        assertThat(pair.target().column("SELECT attidentity FROM pg_attribute WHERE attidentity <> ''"))
                .containsExactly("d");
        assertThat(pair.target().text("SELECT relkind FROM pg_class WHERE relname = 'sale'"))
                .isEqualTo("r");
    }

    @ParameterizedTest
    @CsvSource({"14,s", "18,v"})
    void whatAnOlderTargetLacksIsCreatedNoStricter(int version, String generated) {
        Pair pair = Pair.of(18, version);
        pair.source().execute("""
                CREATE TABLE t (id int PRIMARY KEY, v int GENERATED ALWAYS AS (id + 1) VIRTUAL, u int UNIQUE NULLS NOT DISTINCT, n int);
                ALTER TABLE t ADD NOT NULL n NOT VALID
                """);

        pair.prepare(name -> name);

        pair.target().execute("INSERT INTO t (id) VALUES (1)");
        assertThat(pair.target()
                        .text("SELECT attgenerated FROM pg_attribute WHERE attrelid = 't'::regclass AND attname = 'v'"))
                .isEqualTo(generated);
    }

    @Test
    void tablesOfSeveralSchemasShareOneWithoutAClashOfNames() {
        Pair pair = Pair.of(18, 18);
        String name = "ü".repeat(31);
        pair.source()
                .execute(
                        "CREATE SCHEMA a; CREATE SCHEMA b; CREATE TYPE a.mood AS ENUM ('x')",
                        "CREATE TABLE a.one (id int CONSTRAINT " + name
                                + "x PRIMARY KEY, m a.mood CONSTRAINT two UNIQUE)",
                        "CREATE TABLE b.two (id int CONSTRAINT " + name + "x PRIMARY KEY)");

        pair.prepare(table -> new TableName("copy", table.name()));

        assertThat(
                        pair.target()
                                .column(
                                        "SELECT conname FROM pg_constraint WHERE connamespace = 'copy'::regnamespace AND contype <> 'n'"))
                .containsExactlyInAnyOrder(name + "x", name + "1", "two1");
        assertThat(pair.target().text("SELECT 'a.mood'::regtype")).isEqualTo("a.mood");
        assertThat(pair.review(table -> new TableName("copy", "same")).problems())
                .singleElement()
                .asString()
                .contains("a.one and b.two");
    }

    @Test
    void aNondeterministicCollationIsCreatedAndMustMatch() {
        Pair pair = Pair.of(18, 18);
        pair.source().execute("""
                CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                CREATE DOMAIN word AS text COLLATE loose; CREATE TABLE t (id word PRIMARY KEY, own text COLLATE loose, strict text)
                """);

        pair.prepare(name -> name);

        assertThat(pair.target().text("SELECT 'a'::word = 'A'")).isEqualTo("t");
        pair.target().execute("ALTER TABLE t ALTER strict TYPE text COLLATE loose");
        assertThat(pair.review().problems())
                .singleElement()
                .asString()
                .contains("Column strict", "nondeterministic collation loose");
    }

    @Test
    void anExtensionIsUsedWhereTheTargetHasIt() {
        Pair pair = Pair.of(18, 18);
        pair.source()
                .execute(
                        "CREATE EXTENSION citext; CREATE DOMAIN mail AS citext; CREATE TABLE t (id citext PRIMARY KEY, m mail[])");
        pair.target().execute("CREATE SCHEMA extensions; CREATE EXTENSION citext SCHEMA extensions");

        pair.prepare(name -> name);

        assertThat(Pair.describe(pair.target()).get(0).layout().columns().get(0).declaration())
                .isEqualTo("extensions.citext");
    }

    @Test
    void whatCannotBeCreatedIsNamed() {
        Pair both = Pair.of(18, 14);
        Pair pair = new Pair(both.source(), both.target().newLogin(""));
        // No such extension exists for version 14.
        pair.source().execute("""
                CREATE EXTENSION pg_logicalinspect; CREATE TYPE marker AS ENUM (); ALTER EXTENSION pg_logicalinspect ADD TYPE marker;
                CREATE FUNCTION own(int) RETURNS int IMMUTABLE RETURN 1; CREATE SCHEMA shop;
                CREATE TABLE shop.t (id int PRIMARY KEY, m marker, c text COLLATE pg_c_utf8, g int GENERATED ALWAYS AS (own(id)) STORED)
                """);

        assertThat(pair.review().problems())
                .allMatch(Check::blocks)
                .extracting(Check::detail)
                .satisfiesExactly(
                        detail -> assertThat(detail).contains("extension pg_logicalinspect"),
                        detail -> assertThat(detail).contains("collation pg_catalog.pg_c_utf8"),
                        detail -> assertThat(detail).contains("function public.own(integer)"),
                        detail -> assertThat(detail).contains("may not create schema shop"));
    }

    @Test
    void creatingIsAllOrNothing() {
        Pair pair = Pair.of(18, 18);
        pair.source().execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        Review review = pair.review();
        pair.target().execute("CREATE TABLE b ()");

        assertThatThrownBy(() -> pair.catalog().create(review.statements()))
                .hasMessageContaining("relation \"b\" already exists");

        assertThat(pair.target().tables()).containsExactly(new TableName("public", "b"));
    }

    @Test
    void moreTablesThanTheLockTableHoldsAreCreated() {
        try (PostgresServer server = PostgresServer.builder()
                .setting("max_connections", "20")
                .setting("max_locks_per_transaction", "10")
                .setting("max_wal_senders", "0")
                .start()) {
            PostgresDatabase database = server.database("postgres");
            List<String> statements = IntStream.range(0, 800)
                    .mapToObj(i -> "CREATE TABLE public.t" + i + " (id text PRIMARY KEY)")
                    .toList();
            assertThatThrownBy(() -> database.execute("BEGIN; " + String.join("; ", statements)))
                    .hasMessageContaining("out of shared memory");

            new Pair(database, database).catalog().create(statements);

            assertThat(database.tables()).hasSize(800);
        }
    }
}
