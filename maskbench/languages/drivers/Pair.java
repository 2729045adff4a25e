package javafx.util;

import java.util.AbstractMap;

/** LeetCode supplies JavaFX's pair, which a plain JDK lacks. */
public class Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> {
    public Pair(K key, V value) {
        super(key, value);
    }
}
