package dev.tailrace.installers.build;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import javax.imageio.ImageIO;

/** Tailrace's icon: three waves on a blue tile. */
final class Icon {
    private static final int FULL = 256;
    private static final List<Integer> WINDOWS_SIZES = List.of(16, 32, 48, FULL);

    private Icon() {}

    static void writePng(Path file) throws IOException {
        Files.write(file, png(FULL));
    }

    /** A header, an entry of 16 bytes for each size, and then each size as a PNG. */
    static void writeIco(Path file) throws IOException {
        ByteBuffer directory =
                ByteBuffer.allocate(6 + 16 * WINDOWS_SIZES.size()).order(ByteOrder.LITTLE_ENDIAN);
        directory.putShort((short) 0).putShort((short) 1).putShort((short) WINDOWS_SIZES.size());
        var pictures = new ByteArrayOutputStream();
        for (int size : WINDOWS_SIZES) {
            byte[] png = png(size);
            directory
                    .put((byte) size)
                    .put((byte) size)
                    .putShort((short) 0)
                    .putShort((short) 1)
                    .putShort((short) 32);
            directory.putInt(png.length).putInt(directory.capacity() + pictures.size());
            pictures.writeBytes(png);
        }
        Files.write(file, directory.array());
        Files.write(file, pictures.toByteArray(), StandardOpenOption.APPEND);
    }

    private static byte[] png(int size) throws IOException {
        var picture = new BufferedImage(size, size, BufferedImage.TYPE_INT_ARGB);
        Graphics2D pen = picture.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.scale((double) size / FULL, (double) size / FULL);
        pen.setColor(new Color(0x0969da));
        pen.fillRoundRect(8, 8, 240, 240, 96, 96);
        pen.setColor(Color.WHITE);
        pen.setStroke(new BasicStroke(20, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        for (int y = 80; y <= 176; y += 48) {
            var wave = new Path2D.Double();
            wave.moveTo(52, y);
            wave.curveTo(110, y - 44, 146, y + 44, 204, y);
            pen.draw(wave);
        }
        pen.dispose();
        var bytes = new ByteArrayOutputStream();
        ImageIO.write(picture, "png", bytes);
        return bytes.toByteArray();
    }
}
