/* The last rank of a job whose others are NativeCalls. With an argument, it only waits in a barrier. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(claim) if (!(claim)) { fprintf(stderr, "C: %s\n", #claim); MPI_Abort(MPI_COMM_WORLD, 3); }
#define LONG_COUNT 1000000

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm all = MPI_COMM_WORLD, own;
  int rank, size, count;
  MPI_Comm_rank(all, &rank);
  MPI_Comm_size(all, &size);
  if (argc > 1) {
    MPI_Barrier(all);
    return MPI_Finalize();
  }
  MPI_Comm_split(all, 1, 0, &own);

  double sums[2] = {rank, 1};
  MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, all);
  CHECK(sums[1] == size);
  struct { double value; int index; } pairs[2] = {{7.5, rank}, {-1, rank}};
  MPI_Allreduce(MPI_IN_PLACE, pairs, 2, MPI_DOUBLE_INT, MPI_MAXLOC, all);
  CHECK(pairs[0].index == rank && pairs[1].index == rank - 1);
  MPI_Request request;
  long word = 42;
  MPI_Ibcast(&word, 1, MPI_LONG, rank, all, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  int five[5] = {1, 2, 3, 4, 5};
  MPI_Send(five, 5, MPI_INT, 0, 7, all);
  MPI_Send(five, 5, MPI_INT, 0, 8, all);
  MPI_Send(pairs, 2, MPI_DOUBLE_INT, 0, 9, all);

  /* Rank 0 waits in jmpi meanwhile, for rank 1, which waits for this rank. */
  int *data = malloc(LONG_COUNT * sizeof *data);
  MPI_Status status;
  MPI_Recv(data, LONG_COUNT, MPI_INT, 0, 10, all, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == LONG_COUNT && data[LONG_COUNT - 1] == LONG_COUNT - 1);
  MPI_Ssend(data, LONG_COUNT, MPI_INT, 0, 11, all);
  MPI_Send(NULL, 0, MPI_INT, 1, 12, all);

  MPI_Barrier(all);
  MPI_Comm_free(&own);
  free(data);
  return MPI_Finalize();
}
