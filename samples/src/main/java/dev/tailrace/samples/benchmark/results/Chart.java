package dev.tailrace.samples.benchmark.results;

import java.util.Locale;

/** The races as bars in SVG. Each is drawn against the database's own replication, since rates compare only within a race. */
public final class Chart {
    private static final int WIDTH = 860;
    private static final int LEFT = 250;
    private static final int BARS_WIDTH = 400;
    private static final int TOP = 64;
    private static final int BAR = 15;
    private static final int GAP = 12;
    /** A longer bar is cut off, so that it does not dwarf the rest. */
    private static final double LONGEST = 5;

    private final StringBuilder svg = new StringBuilder();
    private int bottom = TOP;

    private Chart() {}

    public static String of(Results results) {
        Chart chart = new Chart();
        results.heats.forEach(chart::draw);
        return format(
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" font-family="sans-serif" font-size="12" fill="#1f2328">
                <rect width="%1$d" height="%2$d" fill="#fff"/>
                <text x="16" y="26" font-size="16" font-weight="bold">Changes a second, where the database's own replication is 1</text>
                <text x="16" y="45" fill="#59636e">%3$s</text>
                <path d="M%4$.0f %5$dV%6$d" stroke="#d1d9e0"/>
                %7$s</svg>
                """,
                WIDTH,
                chart.bottom + GAP,
                escape(results.machine),
                LEFT + BARS_WIDTH / LONGEST,
                TOP - GAP / 2,
                chart.bottom,
                chart.svg);
    }

    private void draw(Heat heat) {
        svg.append(format(
                "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-weight=\"bold\">%s</text>\n",
                LEFT - 10, bottom + BAR - 4, escape(heat.title())));
        for (Lap lap : heat.laps()) {
            double ratio = lap.changesPerSecond() / heat.own().changesPerSecond();
            double width = Math.min(ratio, LONGEST) * BARS_WIDTH / LONGEST;
            svg.append(format(
                    "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/><text x=\"%.1f\" y=\"%d\">%s%.2f× %s, %,.0f/s</text>\n",
                    LEFT,
                    bottom,
                    width,
                    BAR - 2,
                    lap.equals(heat.tailrace()) ? "#0969da" : "#afb8c1",
                    LEFT + width + 6,
                    bottom + BAR - 4,
                    ratio > LONGEST ? "… " : "",
                    ratio,
                    escape(lap.peer()),
                    lap.changesPerSecond()));
            bottom += BAR;
        }
        bottom += GAP;
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
