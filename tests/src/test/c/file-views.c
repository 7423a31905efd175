/* Writes the files that FileViews.java writes, into the folder that it is given. It needs 6 ranks. */
#include <mpi.h>
#include <stdio.h>

enum { ITEMS = 4096 };

static void write_view(const char *folder, const char *name, MPI_Datatype item, MPI_Datatype view, MPI_Offset at,
                       const void *data, int count) {
  const char *representations[] = {"native", "external32"};
  MPI_Type_commit(&view);
  for (int i = 0; i < 2; i++) {
    char path[4096];
    MPI_File file;
    snprintf(path, sizeof path, "%s/%s.%s", folder, name, representations[i]);
    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, at, item, view, representations[i], MPI_INFO_NULL);
    MPI_File_write_all(file, data, count, item, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
  }
}

int main(int argc, char **argv) {
  static double doubles[ITEMS];
  static int ints[ITEMS];
  static short shorts[ITEMS];
  static long long longs[ITEMS];
  int rank, bytes;
  MPI_Datatype view;
  MPI_Init(&argc, &argv);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < ITEMS; i++) {
    ints[i] = rank * ITEMS + i;
    shorts[i] = (short)ints[i];
    longs[i] = ints[i] * 1000000007LL;
    doubles[i] = ints[i] / 7.0;
  }

  MPI_Type_create_subarray(3, (int[]){8, 9, 10}, (int[]){4, 3, 10}, (int[]){rank / 3 * 4, rank % 3 * 3, 0}, MPI_ORDER_C,
                           MPI_DOUBLE, &view);
  write_view(argv[1], "subarray", MPI_DOUBLE, view, 0, doubles, 120);

  MPI_Type_create_darray(6, rank, 2, (int[]){37, 41}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
                         (int[]){MPI_DISTRIBUTE_DFLT_DARG, 4}, (int[]){2, 3}, MPI_ORDER_C, MPI_INT, &view);
  MPI_Type_size(view, &bytes);
  write_view(argv[1], "darray", MPI_INT, view, 16, ints, bytes / 4);

  MPI_Type_vector(500, 3, 18, MPI_SHORT, &view);
  write_view(argv[1], "vector", MPI_SHORT, view, 6 * rank, shorts, 1500);

  MPI_Type_indexed(2, (int[]){1, 2}, (int[]){rank, 6 + 2 * rank}, MPI_LONG_LONG, &view);
  MPI_Type_create_resized(view, 0, 18 * 8, &view);
  write_view(argv[1], "indexed", MPI_LONG_LONG, view, 0, longs, 300);
  return MPI_Finalize();
}
