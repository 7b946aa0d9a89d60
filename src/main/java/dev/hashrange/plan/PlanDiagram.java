package dev.hashrange.plan;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A picture of a {@link RepartitionPlan}, as terminal text or as SVG. An immutable, thread-safe value, equal by its plan.
 *
 * <p>Any plan gives a picture of bounded size in bounded time. A layout of more than 32 partitions is drawn as up to 32
 * bundles of consecutive ids. Shares that would take long to count, as between large moduli or among many millions of
 * partitions, are estimated from a fixed sample of 2^20 hashes. The picture says when it bundles, estimates or leaves
 * something out.
 *
 * <p>Both forms depend only on the plan and on how its layouts print, never on the locale or the platform. They are for
 * people: their wording and looks may change between releases.
 */
public final class PlanDiagram {
    private final DiagramFlows flows;

    private PlanDiagram(DiagramFlows flows) {
        this.flows = flows;
    }

    /**
     * Measures a plan for drawing. The largest plans take a second or two.
     *
     * @param plan any plan
     * @return the diagram
     * @throws NullPointerException if {@code plan} is null
     */
    public static PlanDiagram of(RepartitionPlan plan) {
        return new PlanDiagram(new DiagramFlows(Objects.requireNonNull(plan, "the plan is null")));
    }

    /**
     * Draws the two layouts as aligned bars over the hash space, and then lists what each output keeps and receives. The
     * partitions of a modulus interleave, so it also gets a close-up of single hashes.
     *
     * @return lines of at most 100 columns, each ending in {@code \n}; ASCII, unless a hash function prints otherwise
     */
    public String toText() {
        return TextDiagram.draw(flows);
    }

    /**
     * Draws inputs on the left and outputs on the right, both in the order of their ids, joined by bands as wide as
     * their share of the keys. Colour tells what moves from what stays.
     *
     * @return an SVG document with its own background, a title and a description, and no script, style sheet or link;
     *     store it as UTF-8 or put it into HTML as it is
     */
    public String toSvg() {
        return SvgDiagram.draw(flows);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PlanDiagram that && flows.plan.equals(that.flows.plan);
    }

    @Override
    public int hashCode() {
        return flows.plan.hashCode();
    }

    /**
     * Draws the diagram as text.
     *
     * @return the same as {@link #toText()}
     */
    @Override
    public String toString() {
        return toText();
    }
}
