package jmpi.internal.startup.setup;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import jmpi.internal.transport.spi.Bootstrap;

/**
 * Every rank's answer to one question. Rank 0 collects the answers and publishes each distinct one once, because every
 * rank asking the launcher for every other's would take time that grows with the square of the job.
 *
 * @param answers the distinct answers, in the order of the first rank to give each
 * @param byRank each rank's index into the answers
 */
@SuppressWarnings("ArrayRecordComponent")
record KeyValueAllgather(List<String> answers, int[] byRank) {
    private static final char SEPARATOR = '\0';

    /** Every rank must call it. It includes a barrier. */
    static KeyValueAllgather take(Bootstrap job, String question, String answer) throws IOException {
        job.publish(question, answer);
        job.barrier();
        // Without a launcher, each rank already holds every answer.
        String summary = job.isLaunched() ? summaryFromRankZero(job, question) : summarise(job, question);
        List<String> parts = List.of(summary.split(String.valueOf(SEPARATOR), -1));
        String[] indices = parts.getFirst().split(",", -1);
        int[] byRank = new int[indices.length];
        for (int rank = 0; rank < byRank.length; rank++) {
            byRank[rank] = Integer.parseInt(indices[rank]);
        }
        return new KeyValueAllgather(parts.subList(1, parts.size()), byRank);
    }

    String answerOf(int rank) {
        return answers.get(byRank[rank]);
    }

    /** Returns the lowest rank with such an answer, or -1. */
    int firstRank(Predicate<String> says) {
        for (int rank = 0; rank < byRank.length; rank++) {
            if (says.test(answerOf(rank))) {
                return rank;
            }
        }
        return -1;
    }

    private static String summaryFromRankZero(Bootstrap job, String question) throws IOException {
        if (job.rank() == 0) {
            job.publish(question + "s", summarise(job, question));
        }
        job.barrier();
        return job.lookUp(0, question + "s");
    }

    private static String summarise(Bootstrap job, String question) throws IOException {
        Map<String, Integer> indices = new HashMap<>();
        StringJoiner byRank = new StringJoiner(",");
        StringBuilder answers = new StringBuilder();
        for (int rank = 0; rank < job.size(); rank++) {
            String answer = job.lookUp(rank, question);
            if (indices.putIfAbsent(answer, indices.size()) == null) {
                answers.append(SEPARATOR).append(answer);
            }
            byRank.add(String.valueOf(indices.get(answer)));
        }
        return byRank.toString() + answers;
    }
}
