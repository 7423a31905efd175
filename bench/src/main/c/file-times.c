/* The twin of FileTimes.java, with the same arguments. Build it with mpicc -O2. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPETITIONS = 7, PIECE_DOUBLES = 8, SIDE = 512 };

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  int rank, size, dims[3] = {0};
  double times[2][REPETITIONS];
  MPI_Datatype view;
  MPI_Count bytes;
  MPI_Init(&argc, &argv);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  long doubles = (atol(argv[3]) << 20) / 8;
  if (strcmp(argv[2], "blocks") == 0) {
    int block = MPI_DISTRIBUTE_BLOCK, even = MPI_DISTRIBUTE_DFLT_DARG;
    MPI_Dims_create(size, 3, dims);
    MPI_Type_create_darray(size, rank, 3, (int[]){doubles / SIDE / SIDE, SIDE, SIDE}, (int[]){block, block, block},
                           (int[]){even, even, even}, (int[]){dims[2], dims[1], dims[0]}, MPI_ORDER_C, MPI_DOUBLE, &view);
  } else {
    int rows = doubles / PIECE_DOUBLES / size;
    MPI_Type_create_subarray(2, (int[]){rows, PIECE_DOUBLES * size}, (int[]){rows, PIECE_DOUBLES},
                             (int[]){0, PIECE_DOUBLES * rank}, MPI_ORDER_C, MPI_DOUBLE, &view);
  }
  MPI_Type_commit(&view);
  MPI_Type_size_x(view, &bytes);
  int count = bytes / 8;
  double *cells = malloc(bytes);
  for (int i = 0; i < REPETITIONS; i++) {
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_WORLD, argv[1], mode, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_DOUBLE, view, "native", MPI_INFO_NULL);
    for (int reads = 0; reads < 2; reads++) {
      for (int at = 0; at < count; at++) cells[at] = reads ? -1 : at;
      MPI_Barrier(MPI_COMM_WORLD);
      double start = MPI_Wtime();
      if (reads) MPI_File_read_at_all(file, 0, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
      else MPI_File_write_at_all(file, 0, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
      double own = (MPI_Wtime() - start) * 1e3;
      MPI_Allreduce(&own, &times[reads][i], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    MPI_File_close(&file);
    for (int at = 0; at < count; at++)
      if (cells[at] != at) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  double first = times[0][0];
  for (int reads = 0; reads < 2; reads++) qsort(times[reads], REPETITIONS, sizeof(double), ascending);
  if (rank == 0)
    printf("write %.1f ms, read %.1f ms, first write %.1f ms\n", times[0][REPETITIONS / 2], times[1][REPETITIONS / 2], first);
  return MPI_Finalize();
}
