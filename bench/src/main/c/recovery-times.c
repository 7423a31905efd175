/* The twin of jmpi.bench.times.RecoveryTimes, for a C MPI that has ULFM. */
#include <mpi.h>
#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  for (MPI_Comm_size(comm, &size); size > 2; size--) {
    int victim = size - 1, pid = getpid(), nothing;
    double killed = 0, times[2];
    MPI_Bcast(&pid, 1, MPI_INT, victim, comm);
    if (rank == 0) {
      usleep(300000);
      killed = now_ms();
      kill(pid, SIGKILL);
    }
    MPI_Recv(&nothing, 1, MPI_INT, rank == victim ? 0 : victim, 0, comm, MPI_STATUS_IGNORE);
    times[0] = now_ms();
    MPIX_Comm_revoke(comm);
    MPIX_Comm_shrink(comm, &comm);
    times[1] = now_ms();
    MPI_Allreduce(MPI_IN_PLACE, times, 2, MPI_DOUBLE, MPI_MAX, comm);
    if (rank == 0) printf("%d ranks: heard %.2f ms, shrunk %.2f ms\n", size, times[0] - killed, times[1] - killed);
  }
  return MPI_Finalize();
}
