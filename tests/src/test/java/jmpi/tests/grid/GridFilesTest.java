package jmpi.tests.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import jmpi.Mpi;
import jmpi.grid.Checkpoint;
import jmpi.grid.ComplexField;
import jmpi.grid.DoubleField;
import jmpi.grid.Field;
import jmpi.grid.FloatField;
import jmpi.grid.Grid;
import jmpi.grid.IntField;
import jmpi.grid.Series;
import jmpi.tests.Job;
import jmpi.tests.SiteMpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Exchanges files with numpy and VTK. */
@Timeout(120)
class GridFilesTest {
    private static final String ODD_NAME = "T <in> \"K\" & \u00b0C ]]>";

    @TempDir
    Path folder;

    @Test
    void everyFormThatNumpyWritesIsLoadedAndEveryTypeIsSavedAsNumpyWould() {
        String arrays = """
                import itertools, numpy as np
                def array(kind):
                    numbers = np.arange(5 * 3 * 2).reshape(5, 3, 2) - 7
                    return (numbers * (1 + 2j) if kind == 'c16' else numbers).astype(kind)
                kinds = ['f8', 'f4', 'i8', 'i4', 'i1', 'c16']
                """;
        python(arrays + """
                for kind, (form, (end, order, version)) in itertools.product(kinds, enumerate(['<C1', '>C2', '<F3', '>F1'])):
                    with open(f'{kind}-{form}.npy', 'wb') as file:
                        np.lib.format.write_array(file, array(kind).astype(end + kind, order=order), (int(version), 0))
                """);
        Mpi.run(7, mpi -> {
            for (int form = 0; form < 8; form++) {
                Grid grid = (form < 4 ? Grid.of(mpi.world(), 5, 3, 2) : Grid.of(mpi.world(), 5, 3)).ghosts(1);
                int n = form < 4 ? 1 : 2;
                Map<String, Field<?>> fields = new TreeMap<>(Map.of(
                        "f8",
                        grid.doubles(n),
                        "f4",
                        grid.floats(n),
                        "i8",
                        grid.longs(n),
                        "i4",
                        grid.ints(n),
                        "i1",
                        grid.bytes(n),
                        "c16",
                        grid.complexes(n)));
                for (String kind : fields.keySet()) {
                    fields.get(kind).load(folder.resolve(kind + "-" + form % 4 + ".npy"));
                    fields.get(kind).save(folder.resolve(kind + "-" + form + ".saved"));
                }
            }
        });
        python(arrays + """
                for kind, form in itertools.product(kinds, range(8)):
                    saved = np.load(f'{kind}-{form}.saved')
                    assert saved.dtype == kind and saved.shape == (5, 3, 2) and (saved == array(kind)).all(), (kind, form)
                """);
    }

    @Test
    void aFileThatDoesNotFitIsNamedAndChangesNothing() {
        python("""
                import numpy as np
                good = np.ones((4, 6))
                np.save('shape.npy', good.T)
                np.save('type.npy', good.astype('f4'))
                np.save('records.npy', np.zeros(3, [('a', 'f8')]))
                np.save('good.npy', good)
                open('cut.npy', 'wb').write(open('good.npy', 'rb').read()[:-1])
                open('empty.npy', 'wb')
                open('text.npy', 'w').write('1,2,3\\n' * 9)
                np.savez('missing.npz', u=good)
                np.savez('second.npz', u=good, v=good[1:])
                np.savez('newer.npz', u=good, v=good, jmpi_checkpoint=2)
                np.savez_compressed('packed.npz', u=good, v=good)
                np.savez('narrow.npz', u=good, v=good, step=np.int32(7))
                np.savez('good.npz', u=good, v=good * 2, other=np.zeros(3, [('a', 'f8')]), step=7)
                whole = open('good.npz', 'rb').read()
                open('cut.npz', 'wb').write(whole[:-30])
                open('renamed.npz', 'wb').write(whole.replace(b'step.npy', b'stop.npy', 1))
                open('hidden.npz', 'wb').write(b'PK\\3\\5'.join(whole.rsplit(b'PK\\3\\4', 1)))
                open('flipped.npz', 'wb').write(whole.replace(np.float64(2).tobytes(), np.float64(3).tobytes(), 1))
                """);
        Map<String, String> messages = new TreeMap<>(Map.of(
                "shape.npy", "holds float64 of shape (6, 4), but the field is float64 of shape (4, 6)",
                "type.npy", "holds float32 of shape (4, 6), but the field is float64",
                "records.npy", "holds 'structured' of shape (3,)",
                "cut.npy", "has 319 bytes, but needs 320",
                "empty.npy", "has 0 bytes",
                "text.npy", "not in numpy's"));
        messages.putAll(Map.of(
                "missing.npz", "has no field v, but only [u]",
                "second.npz", "of shape (3, 6)",
                "newer.npz", "version 2",
                "packed.npz", "numpy.savez",
                "cut.npz", "is cut short",
                "narrow.npz", "has step, but not as one int64",
                "renamed.npz", "is damaged",
                "hidden.npz", "is damaged",
                "flipped.npz", "is damaged"));
        Mpi.run(3, mpi -> {
            DoubleField u = Grid.of(mpi.world(), 4, 6).doubles();
            Checkpoint both =
                    Checkpoint.of("u", u).with("v", u.grid().doubles()).with("step", 0);
            messages.forEach((name, message) -> {
                Consumer<Path> load = name.endsWith("npy") ? u::load : both::load;
                assertThatThrownBy(() -> load.accept(folder.resolve(name))).hasMessageContainingAll(name, message);
                assertThat(u.max()).isZero();
            });
            assertThat(both.load(folder.resolve("good.npz")).getLong("step")).isEqualTo(7);
            assertThat(u.sum()).isEqualTo(24);
            assertThatThrownBy(() -> both.with("../x", 1)).hasMessageContaining("no slash");
        });
    }

    @Test
    void numpyOpensACheckpointAndThatOfTheFirstVersionStillLoads() {
        Path saved = folder.resolve("state.npz");
        Mpi.run(6, mpi -> {
            Grid grid = Grid.of(mpi.world(), 3, 5).ghosts(1);
            IntField ids = grid.ints(2);
            ComplexField wave = grid.pencils(1).complexes();
            ids.forEachCell((x, at) -> ids.array()[at + 1] = (int) (5 * x[0] + x[1]));
            wave.forEachCell((x, _) -> wave.set(x, x[0], x[1]));
            Checkpoint.of(ODD_NAME, ids)
                    .with("wave", wave)
                    .with("step", 12 + mpi.world().rank())
                    .with("time", 0.5)
                    .with(
                            "note",
                            "caf\u00e9 \ud83d\ude00".repeat(1 + mpi.world().rank()))
                    .save(saved);
        });
        python("""
                import numpy as np, zipfile
                assert zipfile.ZipFile('state.npz').testzip() is None
                state = np.load('state.npz')
                assert (state['T <in> "K" & \\xb0C ]]>'][..., 1].ravel() == np.arange(15)).all() and state['wave'][2, 4] == 2 + 4j
                assert [state[name] for name in ('jmpi_checkpoint', 'step', 'time', 'note')] == [1, 12, 0.5, 'caf\\xe9 \\U0001f600']
                """);
        for (Path file : List.of(saved, Job.CHECKOUT.resolve("tests/src/test/resources/checkpoint-1.npz"))) {
            Mpi.run(4, mpi -> {
                IntField ids = Grid.of(mpi.world(), 3, 5).ints(2);
                Checkpoint loaded = Checkpoint.of(ODD_NAME, ids).load(file);
                assertThat(List.of(
                                ids.sum(), loaded.getLong("step"), loaded.getDouble("time"), loaded.getString("note")))
                        .isEqualTo(List.of(105L, 12L, 0.5, "caf\u00e9 \ud83d\ude00"));
                assertThatThrownBy(() -> loaded.getLong("time")).hasMessageContaining("no Long named time");
            });
        }
    }

    @Test
    void ranksMayAddACheckpointsFieldsInAnyOrder() {
        Path saved = folder.resolve("state.npz");
        Mpi.run(5, mpi -> {
            DoubleField u = Grid.of(mpi.world(), 10).doubles();
            DoubleField v = u.grid().doubles();
            Checkpoint oneWay = Checkpoint.of("u", u).with("v", v);
            Checkpoint mixed =
                    mpi.world().rank() % 2 == 0 ? oneWay : Checkpoint.of("v", v).with("u", u);
            Arrays.fill(u.array(), 1);
            mixed.save(saved);
            for (Checkpoint loader : List.of(oneWay, mixed)) {
                Arrays.fill(v.array(), 2);
                loader.load(saved);
                assertThat(List.of(u.sum(), v.sum())).containsExactly(10.0, 0.0);
            }
        });
    }

    @Test
    void aSeriesKeepsItsStepsAfterTheUserHasRemovedAnEarlierOne() throws IOException {
        Path index = folder.resolve("run.pvd");
        for (int time : new int[] {0, 1, 2}) {
            if (time == 2) {
                Files.writeString(index, Files.readString(index).replaceFirst("<DataSet.*?</DataSet>", ""));
            }
            Mpi.run(
                    2,
                    mpi -> Series.open(mpi.world(), index)
                            .write(time, Map.of("u", Grid.of(mpi.world(), 4).ints())));
        }
        assertThat(index)
                .content()
                .doesNotContain("run-000000.vti")
                .containsOnlyOnce("run-000001.vti")
                .contains("run-000002.vti");
    }

    @Test
    void vtkReadsASeriesThatWasRestarted() {
        Path index = folder.resolve("a & b.pvd");
        for (int first : new int[] {0, 2}) {
            Mpi.run(5 - first, mpi -> {
                Grid grid = Grid.of(mpi.world(), 4, 3, 2).ghosts(1);
                DoubleField heat = grid.doubles();
                FloatField wind = grid.floats(3);
                Series series = Series.open(mpi.world(), index);
                for (int step = first; step < (first == 0 ? 4 : 3); step++) {
                    int value = 1000 * (step + first);
                    heat.forEachCell((x, at) -> heat.array()[at] = value + 100 * x[0] + 10 * x[1] + x[2]);
                    wind.forEachCell((x, at) -> wind.array()[at + 2] = x[0]);
                    series.write(step / 2.0, Map.of(ODD_NAME, heat, "wind", wind));
                }
                assertThatThrownBy(() -> series.write(9, Map.of("a\nb", heat)))
                        .hasMessageContaining("control character");
            });
        }
        python("""
                from vtkmodules.vtkIOXML import vtkXMLImageDataReader
                from vtkmodules.vtkIOXMLParser import vtkXMLDataParser
                parser = vtkXMLDataParser()
                parser.SetFileName('a & b.pvd')
                assert parser.Parse()
                steps = parser.GetRootElement().GetNestedElement(0)
                seen = []
                for step in map(steps.GetNestedElement, range(steps.GetNumberOfNestedElements())):
                    reader = vtkXMLImageDataReader()
                    reader.SetFileName(step.GetAttribute('file'))
                    reader.Update()
                    image = reader.GetOutput()
                    point = image.FindPoint(3, 1, 1)
                    assert image.GetDimensions() == (4, 3, 2) and image.GetPointData().GetArray('wind').GetTuple(point) == (0, 0, 3)
                    heat = image.GetPointData().GetArray('T <in> "K" & \\xb0C ]]>')
                    seen.append((step.GetAttribute('timestep'), heat.GetValue(point)))
                assert seen == [('0.0', 311), ('0.5', 1311), ('1.0', 4311)], seen
                """);
    }

    private void python(String program) {
        Job.command(SiteMpi.python(), "-").stdin(program).in(folder).run().assertSuccess();
    }
}
