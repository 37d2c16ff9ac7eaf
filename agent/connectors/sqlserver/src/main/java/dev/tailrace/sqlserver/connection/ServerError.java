package dev.tailrace.sqlserver.connection;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;

/** One of the server's numbered errors. Its own words may quote a value, so they are repeated only where it is known that they do not. */
record ServerError(int number, String words) {
    private static final int LONGEST_QUOTE = 400;

    FaultCode code() {
        return switch (number) {
            case 18452, 18456, 18470, 18486, 18487, 18488, 40615 -> ConnectionFault.LOGIN_REJECTED;
            case 911, 916, 4060 -> ConnectionFault.DATABASE_INACCESSIBLE;
            // 40613 is also what a serverless database says while it wakes from a pause.
            case 596, 921, 922, 927, 942, 976, 983, 4221, 6005, 18401, 40197, 40613, 42108, 42109 ->
                ConnectionFault.SERVER_UNAVAILABLE;
            case 701, 1101, 1105, 3958, 9002, 10928, 10929, 17809, 40501, 40544, 49918, 49919, 49920 ->
                ConnectionFault.SERVER_OUT_OF_RESOURCES;
            case 601, 1205, 1222, 3960, 18752 -> ConnectionFault.SERVER_BUSY;
            case 229, 230, 262, 297, 300, 1088, 2571, 15247, 22902, 22904 -> ConnectionFault.PRIVILEGE_MISSING;
            case 978, 3906 -> ConnectionFault.SERVER_READ_ONLY;
            case 3961 -> PipelineFault.TABLE_REWRITTEN;
            case 220, 232, 241, 242, 245, 511, 515, 547, 1946, 2601, 2627, 2628, 8114, 8115, 8152 ->
                TableFault.ROW_REJECTED;
            default -> ConnectionFault.STATEMENT_FAILED;
        };
    }

    boolean isAboutRow() {
        return code() == TableFault.ROW_REJECTED;
    }

    /** As a clause, for a statement that touches rows. */
    String describe() {
        boolean namesOnly = number == 207 || number == 208 || number == 515 || number == 547 || number == 3952;
        return namesOnly || !(isAboutRow() || code() == ConnectionFault.STATEMENT_FAILED)
                ? quote()
                : "the server answered with error " + number;
    }

    String quote() {
        String text = words.replaceFirst(" ClientConnectionId:.*", "").strip().replaceFirst("\\.$", "");
        return text.substring(0, Math.min(text.length(), LONGEST_QUOTE)) + " (error " + number + ")";
    }
}
