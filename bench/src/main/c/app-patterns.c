/* The patterns of "jmpi-bench app", for a C MPI. It follows Pattern.java and AppJob.java step by step. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum pattern { STENCIL, PERSISTENT, RELAY, TRANSPOSE, GRADIENT, PIVOT, PATTERNS };
enum { OUT, IN, OUT_BACK, IN_BACK, FIELDS };
enum { COLD_BYTES = 512, ROUNDS = 10 };

static const char *const LABELS[PATTERNS] = {"stencil", "persistent", "relay", "transpose", "gradient", "pivot"};
static const int FIRST_STEPS[] = {100, 10000, 100000};
static const int STEADY_BYTES[] = {64, 4 << 10, 32 << 10, 256 << 10, 2 << 20};
static const double ROUND_SECONDS = 0.03;

static enum pattern pattern;
static int rank, size, next, previous, count;
static size_t field_bytes;
static unsigned char *fields[FIELDS];
static MPI_Request requests[FIELDS];

static void *written(int field, int step) {
    return memset(fields[field], step, field_bytes);
}

static void expect(int field, int step) {
    if (fields[field][field_bytes - 1] != (unsigned char) step) {
        fprintf(stderr, "wrong data in step %d\n", step);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void prepare(int bytes) {
    count = bytes / sizeof(double);
    field_bytes = (size_t) bytes * (pattern == TRANSPOSE ? size : 1);
    for (int field = 0; field < FIELDS; field++) {
        if (pattern == PERSISTENT && fields[field]) {
            MPI_Request_free(&requests[field]);
        }
        free(fields[field]);
        fields[field] = calloc(field_bytes, 1);
    }
    if (pattern == PERSISTENT) {
        MPI_Recv_init(fields[IN], count, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Recv_init(fields[IN_BACK], count, MPI_DOUBLE, next, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Send_init(fields[OUT], count, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Send_init(fields[OUT_BACK], count, MPI_DOUBLE, previous, 1, MPI_COMM_WORLD, &requests[3]);
    }
}

static void halo(int step) {
    MPI_Status statuses[FIELDS];
    written(OUT, step);
    written(OUT_BACK, step);
    if (pattern == PERSISTENT) {
        MPI_Startall(FIELDS, requests);
    } else {
        MPI_Irecv(fields[IN], count, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(fields[IN_BACK], count, MPI_DOUBLE, next, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(fields[OUT], count, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(fields[OUT_BACK], count, MPI_DOUBLE, previous, 1, MPI_COMM_WORLD, &requests[3]);
    }
    MPI_Waitall(FIELDS, requests, statuses);
    expect(IN, step);
    MPI_Allreduce(MPI_IN_PLACE, &step, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    expect(IN_BACK, step);
}

static void relay(int step) {
    if (rank == 0) {
        MPI_Send(written(OUT, step), count, MPI_DOUBLE, next, 0, MPI_COMM_WORLD);
    }
    MPI_Recv(fields[IN], count, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(IN, step);
    if (rank != 0) {
        MPI_Send(written(OUT, step), count, MPI_DOUBLE, next, 0, MPI_COMM_WORLD);
    }
}

static void run_step(int step) {
    if (pattern == RELAY) {
        relay(step);
    } else if (pattern == TRANSPOSE) {
        MPI_Alltoall(written(OUT, step), count, MPI_DOUBLE, fields[IN], count, MPI_DOUBLE, MPI_COMM_WORLD);
        expect(IN, step);
    } else if (pattern == GRADIENT) {
        /* Some bytes would make a NaN. */
        int small = step & 63;
        MPI_Allreduce(MPI_IN_PLACE, written(OUT, rank == 0 ? small : 0), count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        expect(OUT, small);
    } else if (pattern == PIVOT) {
        int root = step % size;
        MPI_Bcast(rank == root ? written(OUT, step) : fields[OUT], count, MPI_DOUBLE, root, MPI_COMM_WORLD);
        expect(OUT, step);
    } else {
        halo(step);
    }
}

static int ascending(const void *left, const void *right) {
    return (*(const double *) left > *(const double *) right) - (*(const double *) left < *(const double *) right);
}

/* Returns the median of the later rounds. Each round's time sets the number of steps in the next. */
static double steady_seconds(void) {
    double seconds[ROUNDS];
    for (int round = 0, steps = size; round < ROUNDS; round++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int step = 0; step < steps; step++) {
            run_step(step);
        }
        seconds[round] = (MPI_Wtime() - start) / steps;
        MPI_Allreduce(MPI_IN_PLACE, &seconds[round], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        steps = ROUND_SECONDS / seconds[round] > size ? (int) (ROUND_SECONDS / seconds[round]) : size;
    }
    qsort(seconds + ROUNDS / 2, ROUNDS / 2, sizeof *seconds, ascending);
    return seconds[ROUNDS * 3 / 4];
}

int main(int argc, char **argv) {
    while (argc == 2 && pattern < PATTERNS && strcmp(argv[1], LABELS[pattern]) != 0) {
        pattern++;
    }
    if (argc != 2 || pattern == PATTERNS) {
        fprintf(stderr, "usage: %s stencil|persistent|relay|transpose|gradient|pivot\n", argv[0]);
        return 2;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    char line[512] = "result:";
    prepare(COLD_BYTES);
    double start = MPI_Wtime();
    int step = 0;
    for (size_t mark = 0; mark < sizeof FIRST_STEPS / sizeof *FIRST_STEPS; mark++) {
        for (; step < FIRST_STEPS[mark]; step++) {
            run_step(step);
        }
        sprintf(line + strlen(line), " %g", (MPI_Wtime() - start) * 1e3);
    }
    for (size_t length = 0; length < sizeof STEADY_BYTES / sizeof *STEADY_BYTES; length++) {
        prepare(STEADY_BYTES[length]);
        sprintf(line + strlen(line), " %g", steady_seconds() * 1e6);
    }
    if (rank == 0) {
        puts(line);
    }
    MPI_Finalize();
}
