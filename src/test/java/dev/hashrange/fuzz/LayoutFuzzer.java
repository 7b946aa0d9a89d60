package dev.hashrange.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.hashrange.hash.HashFunction;
import dev.hashrange.layout.Layout;
import java.util.function.Function;

/** Any text is either a layout that works and round-trips, or is refused with a place and a cause. */
public final class LayoutFuzzer {
    private static final HashFunction OWN =
            (key, offset, length) -> ~HashFunction.crc32().hash(key, offset, length);

    private LayoutFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        accepts(new String(input, UTF_8));
    }

    static boolean accepts(String text) {
        boolean withBuiltInHash = accepts(text, Layout::parse);
        return accepts(text, stored -> Layout.parse(stored, OWN)) || withBuiltInHash;
    }

    private static boolean accepts(String text, Function<String, Layout> parse) {
        Layout layout;
        try {
            layout = parse.apply(text);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal.getMessage()).matches("(?s)bad layout text at line \\d+, column \\d+: .{10,400}");
            return false;
        }
        String written = layout.toText();
        assertThat(parse.apply(written)).isEqualTo(layout);
        assertThat(layout.hashCount(layout.partition(text))).isPositive();
        String cut = written.substring(0, text.length() % written.length());
        assertThatIllegalArgumentException().as(cut).isThrownBy(() -> parse.apply(cut));
        return true;
    }
}
