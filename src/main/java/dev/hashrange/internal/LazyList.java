package dev.hashrange.internal;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;

/** A read-only list that makes each element when it is asked for. */
public final class LazyList<T> extends AbstractList<T> implements RandomAccess {
    private final int size;
    private final IntFunction<T> element;

    private LazyList(int size, IntFunction<T> element) {
        this.size = size;
        this.element = element;
    }

    /** Returns the list of {@code element.apply(0)} to {@code element.apply(size - 1)}. */
    public static <T> List<T> of(int size, IntFunction<T> element) {
        return new LazyList<>(size, element);
    }

    @Override
    public T get(int index) {
        return element.apply(Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
        return size;
    }
}
