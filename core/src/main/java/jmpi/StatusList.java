package jmpi;

import java.util.AbstractList;
import java.util.RandomAccess;

/** What {@code waitAll} returns. The JDK's unmodifiable lists would take two more objects, or a copy. */
final class StatusList extends AbstractList<Status> implements RandomAccess {
    static final StatusList EMPTY = new StatusList(new Status[0]);

    final Status[] statuses;

    StatusList(Status[] statuses) {
        this.statuses = statuses;
    }

    @Override
    public Status get(int index) {
        return statuses[index];
    }

    @Override
    public int size() {
        return statuses.length;
    }
}
