package jmpi.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.MpiFile;
import jmpi.grid.format.FileBytes;

/**
 * Steps of a simulation that ParaView plays: a {@code .pvd} file, which lists a {@code .vti} file beside it for each
 * step. Axes 0, 1 and 2 are x, y and z, and a field's values lie at points that are 1 apart.
 */
public final class Series {
    private static final String SUFFIX = ".pvd";
    private static final int MAX_AXES = 3;
    private static final int MAX_INDEX_BYTES = 1 << 26;

    private record Step(double time, String file) {}

    private interface Content {
        void writeTo(XMLStreamWriter xml) throws XMLStreamException;
    }

    private final Comm comm;
    private final Path index;
    private final List<Step> steps = new ArrayList<>();

    private Series(Comm comm, Path index) {
        this.comm = comm;
        this.index = index;
    }

    /** Collectively starts a series, or goes on with the one that is there. The path ends with {@code .pvd}. */
    public static Series open(Comm comm, Path index) {
        if (!index.toString().endsWith(SUFFIX)) {
            throw new MpiException(MpiException.Reason.NAME, index + " must end with " + SUFFIX);
        }
        checkText(String.valueOf(index.getFileName()));
        Series series = new Series(comm, index);
        if (comm.bcast(comm.rank() == 0 && !Files.notExists(index), 0)) {
            series.readIndex();
        }
        return series;
    }

    /**
     * Collectively writes a step of named fields, which have one shape of up to three axes. The step replaces all steps
     * at that time or later, as a restarted run needs.
     */
    public void write(double time, Map<String, ? extends Field<?>> fields) {
        SortedMap<String, Field<?>> byName = new TreeMap<>(fields);
        byName.keySet().forEach(Series::checkText);
        if (!Double.isFinite(time)
                || byName.values().stream()
                                .map(field -> Arrays.toString(field.grid.shape()))
                                .distinct()
                                .count()
                        != 1
                || byName.values().stream()
                        .anyMatch(field -> field.grid.dimensions() > MAX_AXES
                                || !field.grid.comm().equals(comm))) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY,
                    "a step needs a finite time, and fields on the series' communicator that have one shape of up to 3 axes, not "
                            + time + " and " + byName);
        }
        if (steps.removeIf(step -> step.time >= time)) {
            writeIndex();
        }
        String name = unusedFileName();
        comm.replaceFile(index.resolveSibling(name), file -> writeImage(file, byName));
        steps.add(new Step(time, name));
        writeIndex();
    }

    /** A step's number is its place in the index, unless the user has removed earlier steps from that. */
    private String unusedFileName() {
        String indexName = String.valueOf(index.getFileName());
        String stem = indexName.substring(0, indexName.length() - SUFFIX.length());
        Set<String> listed = steps.stream().map(Step::file).collect(Collectors.toSet());
        return IntStream.iterate(steps.size(), number -> number + 1)
                .mapToObj(number -> String.format(Locale.ROOT, "%s-%06d.vti", stem, number))
                .filter(name -> !listed.contains(name))
                .findFirst()
                .orElseThrow();
    }

    /** The numbers follow the XML as raw bytes, each array after its length. */
    private void writeImage(MpiFile file, SortedMap<String, Field<?>> fields) {
        byte[] head = xml("ImageData", xml -> describeImage(xml, fields));
        FieldIo.writeOnce(comm, file, 0, head);
        long position = head.length;
        for (Field<?> field : fields.values()) {
            FieldIo io = new FieldIo(field);
            int axes = field.grid.dimensions();
            FieldIo.writeOnce(
                    comm,
                    file,
                    position,
                    ByteBuffer.allocate(Long.BYTES)
                            .putLong(Long.reverseBytes(io.dataBytes()))
                            .array());
            // VTK has x fastest, and then a point's components together.
            io.write(
                    file,
                    position + Long.BYTES,
                    IntStream.rangeClosed(0, axes)
                            .map(i -> i < axes ? axes - 1 - i : axes)
                            .toArray());
            position += Long.BYTES + io.dataBytes();
        }
        FieldIo.writeOnce(comm, file, position, "\n</AppendedData></VTKFile>\n".getBytes(UTF_8));
    }

    private static void describeImage(XMLStreamWriter xml, SortedMap<String, Field<?>> fields)
            throws XMLStreamException {
        long[] shape = fields.sequencedValues().getFirst().grid.shape();
        String extent = IntStream.range(0, MAX_AXES)
                .mapToObj(axis -> "0 " + (axis < shape.length ? shape[axis] - 1 : 0))
                .collect(joining(" "));
        start(xml, "ImageData", "WholeExtent", extent, "Origin", "0 0 0", "Spacing", "1 1 1");
        start(xml, "Piece", "Extent", extent);
        start(xml, "PointData");
        long offset = 0;
        for (Map.Entry<String, Field<?>> named : fields.entrySet()) {
            Field<?> field = named.getValue();
            String type = (field instanceof IntegerField ? "Int" : "Float") + Byte.SIZE * field.storage.type.byteSize();
            start(
                    xml,
                    "DataArray",
                    "Name",
                    named.getKey(),
                    "type",
                    type,
                    "NumberOfComponents",
                    "" + field.tile.cellLength,
                    "format",
                    "appended",
                    "offset",
                    "" + offset);
            xml.writeEndElement();
            offset += Long.BYTES + new FieldIo(field).dataBytes();
        }
        xml.writeEndElement();
        xml.writeEndElement();
        xml.writeEndElement();
        start(xml, "AppendedData", "encoding", "raw");
        xml.writeCharacters("_");
    }

    private void writeIndex() {
        byte[] text = xml("Collection", xml -> {
            start(xml, "Collection");
            for (Step step : steps) {
                xml.writeCharacters("\n");
                start(xml, "DataSet", "timestep", "" + step.time, "file", step.file);
                xml.writeEndElement();
            }
            xml.writeEndDocument();
        });
        comm.replaceFile(index, file -> FieldIo.writeOnce(comm, file, 0, text));
    }

    private void readIndex() {
        try (MpiFile file = comm.open(index)) {
            FileBytes bytes = new FileBytes(file, index.toString());
            XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
            factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
            byte[] text =
                    bytes.read(0, (int) Math.min(file.size(), MAX_INDEX_BYTES)).array();
            try {
                XMLStreamReader xml = factory.createXMLStreamReader(new ByteArrayInputStream(text));
                while (xml.hasNext()) {
                    if (xml.next() == XMLStreamConstants.START_ELEMENT
                            && xml.getLocalName().equals("DataSet")) {
                        steps.add(new Step(
                                Double.parseDouble(String.valueOf(xml.getAttributeValue(null, "timestep"))),
                                String.valueOf(xml.getAttributeValue(null, "file"))));
                    }
                }
            } catch (XMLStreamException | NumberFormatException e) {
                throw bytes.bad("is no index of a series: " + e.getMessage());
            }
        }
    }

    private static byte[] xml(String type, Content content) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument();
            start(
                    xml,
                    "VTKFile",
                    "type",
                    type,
                    "version",
                    "1.0",
                    "byte_order",
                    "LittleEndian",
                    "header_type",
                    "UInt64");
            content.writeTo(xml);
            xml.flush();
        } catch (XMLStreamException e) {
            throw new AssertionError(e);
        }
        return text.toString().getBytes(UTF_8);
    }

    private static void start(XMLStreamWriter xml, String element, String... attributes) throws XMLStreamException {
        xml.writeStartElement(element);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i], attributes[i + 1]);
        }
    }

    /** Refuses a name that is empty, or has a character that XML cannot hold or would change. */
    private static void checkText(String name) {
        if (!name.matches("[^\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]+")) {
            throw new MpiException(
                    MpiException.Reason.NAME, "the name '" + name + "' is empty or has a control character");
        }
    }
}
