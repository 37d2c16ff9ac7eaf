package dev.tailrace.mysql.apply;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Inserts any number of rows, a bounded piece at a time: by LOAD DATA LOCAL where the server allows it, and else by INSERT. */
final class Bulk {
    private static final int STREAM_BYTES = 2 << 20;
    private static final int STEP_BYTES = 64 << 10;
    private static final int STATEMENT_BYTES = 512 << 10;

    private final Conversation conversation;

    /**
     * Where rows go.
     *
     * @param relation the table itself or its stage, quoted
     * @param names gives the quoted name there of each of the layout's {@code columns}
     */
    record Into(BoundTable table, String relation, List<Integer> columns, IntFunction<String> names, String doing) {}

    Bulk(Conversation conversation) {
        this.conversation = conversation;
    }

    void send(Into into, Consumer<Consumer<Row>> producer) {
        feed(conversation.loadsStreams() ? new Streamed(into) : new Inserted(into), producer);
    }

    /** Rows that are all at hand go in one stream, and are encoded while the server stores those before. */
    void sendSet(Into into, Rows rows) {
        if (conversation.loadsStreams()) {
            new Streamed(into).sendAll(rows);
        } else {
            sendFew(into, rows);
        }
    }

    /** For a few rows, which a stream's second round trip would only delay. */
    void sendFew(Into into, Rows rows) {
        feed(
                new Inserted(into),
                sink -> IntStream.range(0, rows.size()).forEach(index -> sink.accept(rows.get(index))));
    }

    private static void feed(Piece piece, Consumer<Consumer<Row>> producer) {
        producer.accept(piece::add);
        piece.flush();
    }

    private void expect(long sent, long stored, Into into) {
        if (stored != sent) {
            throw TableFault.ROW_REJECTED.exception(conversation
                    .faults()
                    .message(into.doing(), "the server stored " + stored + " of " + sent + " rows"));
        }
    }

    private interface Piece {
        void add(Row row);

        void flush();
    }

    private final class Streamed implements Piece {
        private final Into into;
        private final String sql;
        private final int[] columns;
        private final Lines lines = new Lines(2 * STREAM_BYTES);
        private int rows;
        private int errorLabels;

        Streamed(Into into) {
            this.into = into;
            columns = into.columns().stream().mapToInt(Integer::intValue).toArray();
            StringJoiner fields = new StringJoiner(", ", " (", ")");
            StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");
            for (int index : columns) {
                BoundColumn column = into.table().column(index);
                fields.add(column.loadsDirectly() ? into.names().apply(index) : "@v" + index);
                if (!column.loadsDirectly()) {
                    conversions.add(into.names().apply(index) + " = " + column.from("@v" + index));
                }
            }
            sql = "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + into.relation() + " CHARACTER SET binary" + fields
                    + conversions;
        }

        @Override
        public void add(Row row) {
            encode(row);
            if (isFull(STREAM_BYTES)) {
                flush();
            }
        }

        @Override
        public void flush() {
            if (rows > 0) {
                long stored = conversation.load(sql, lines.open(), () -> errorLabels, into.doing());
                expect(rows, stored, into);
                lines.clear();
                rows = 0;
                errorLabels = 0;
            }
        }

        void sendAll(Rows all) {
            Steps steps = new Steps(all);
            long stored = conversation.load(sql, steps, () -> errorLabels, into.doing());
            if (steps.refusal != null) {
                throw steps.refusal;
            }
            expect(all.size(), stored, into);
        }

        private boolean isFull(int bytes) {
            return lines.bytes().size() >= bytes || lines.hasLoans();
        }

        private void encode(Row row) {
            Bytes line = lines.bytes();
            for (int index : columns) {
                BoundColumn column = into.table().column(index);
                int start = line.size();
                ByteBuffer lent = into.table().lend(row, index);
                if (lent != null) {
                    lines.lend(lent);
                } else if (!into.table().encode(row, index, line)) {
                    line.putByte('\\').putByte('N');
                } else if (column.isString()) {
                    Lines.escape(line, start);
                } else if (column.isErrorLabel(line, start)) {
                    errorLabels++;
                }
                line.putByte('\t');
            }
            line.array()[line.size() - 1] = '\n';
            rows++;
        }

        /** Encodes a step's rows as the driver asks for them. An exception would leave it halfway, so a refusal ends the stream. */
        private final class Steps extends InputStream {
            private final Rows all;
            private InputStream step = InputStream.nullInputStream();
            private @Nullable FaultException refusal;

            Steps(Rows all) {
                this.all = all;
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = step.read(into, offset, length);
                while (count < 0 && rows < all.size() && refusal == null) {
                    step = next();
                    count = step.read(into, offset, length);
                }
                return count;
            }

            private InputStream next() {
                lines.clear();
                int labelsSent = errorLabels;
                try {
                    while (rows < all.size() && !isFull(STEP_BYTES)) {
                        encode(all.get(rows));
                    }
                } catch (FaultException e) {
                    refusal = e;
                    errorLabels = labelsSent;
                    lines.clear();
                }
                return lines.open();
            }
        }
    }

    private final class Inserted implements Piece {
        private final Into into;
        private final String start;
        private Command command;
        private int rows;

        Inserted(Into into) {
            this.into = into;
            start = "INSERT INTO " + into.relation()
                    + into.columns().stream().map(into.names()::apply).collect(joining(", ", " (", ") VALUES "));
            command = new Command(start);
        }

        @Override
        public void add(Row row) {
            Command values = new Command("(");
            String separator = "";
            for (int index : into.columns()) {
                into.table().store(row, index, values.add(separator));
                separator = ",";
            }
            if (command.bytes() + values.add(")").bytes() >= Math.min(STATEMENT_BYTES, conversation.maxBytes())) {
                flush();
            }
            command.add(rows++ == 0 ? "" : ",").add(values);
            if (BoundTable.isLarge(row)) {
                flush();
            }
        }

        @Override
        public void flush() {
            if (rows > 0) {
                expect(rows, conversation.write(command, into.doing()), into);
                command = new Command(start);
                rows = 0;
            }
        }
    }
}
