package jmpi.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import jmpi.ffi.ucx.UcpContext.Resource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RdmaPlanTest {
    private static final long MIB = 1 << 20;
    private static final List<String> CONNECT_X = List.of("dc_mlx5", "rc_verbs", "rc_mlx5", "ud_verbs", "ud_mlx5");

    @ParameterizedTest
    @CsvSource({
        "8, 63, rc_mlx5/mlx5_0:1 ud_mlx5/mlx5_0:1",
        "8, 255, rc_mlx5/mlx5_0:1 ud_mlx5/mlx5_0:1",
        "8, 256, dc_mlx5/mlx5_0:1 ud_mlx5/mlx5_0:1",
        "8, 999, dc_mlx5/mlx5_0:1 ud_mlx5/mlx5_0:1",
        "16, 63, rc_mlx5/mlx5_0:1 ud_mlx5/mlx5_0:1 rc_mlx5/mlx5_1:1 ud_mlx5/mlx5_1:1"
    })
    void aSmallBudgetKeepsTheNearestPortsAndTheTransportsThatFit(int budgetMib, int peers, String expected) {
        RdmaPlan plan = RdmaPlan.within(budgetMib * MIB, ports(3), peers);
        assertThat(plan.resources().stream().map(each -> each.transport() + "/" + each.device()))
                .containsExactly(expected.split(" "));
        assertThat(plan.leastBudgetBytes()).isLessThanOrEqualTo(budgetMib * MIB);
    }

    @Test
    void anAmpleBudgetKeepsTwoPortsAtUcxsOwnLengths() {
        RdmaPlan plan = RdmaPlan.within(8192 * MIB, ports(3), 999);
        assertThat(plan.resources()).isEqualTo(ports(2));
        assertThat(UcxDefaults.forRdma(plan))
                .containsEntry("IB_RX_QUEUE_LEN", "4095")
                .containsEntry("RC_TX_QUEUE_LEN", "256")
                .containsEntry("RC_FC_WND_SIZE", "512");
    }

    @Test
    void softRoceRunsInThreeMib() {
        List<Resource> found = List.of(new Resource("rc_verbs", "rxe0:1", 0), new Resource("ud_verbs", "rxe0:1", 0));
        RdmaPlan plan = RdmaPlan.within(3 * MIB, found, 6);
        assertThat(plan.resources()).isEqualTo(found);
        assertThat(plan.leastBudgetBytes()).isLessThanOrEqualTo(3 * MIB);
    }

    @Test
    void aLargeJobWithoutDcNeedsRoomForEachPeersDatagrams() {
        List<Resource> found =
                List.of(new Resource("rc_verbs", "irdma0:1", 0), new Resource("ud_verbs", "irdma0:1", 0));
        RdmaPlan plan = RdmaPlan.within(8 * MIB, found, 999);
        assertThat(plan.offloadsReads()).isFalse();
        assertThat(plan.leastBudgetBytes()).isGreaterThan(999L * plan.udWindow() * 4096);
    }

    @ParameterizedTest
    @CsvSource({"64,4", "1024,64", "65536,1025"})
    void theWindowOfDatagramsFollowsTheBudget(int budgetMib, int window) {
        List<Resource> found = List.of(new Resource("ud_verbs", "irdma0:1", 0));
        assertThat(UcxDefaults.forRdma(RdmaPlan.within(budgetMib * MIB, found, 1023)))
                .containsEntry("UD_MAX_WINDOW", Integer.toString(window));
    }

    @Test
    void keepaliveByDatagramsWaitsForAStoppedPeer() {
        assertThat(UcxDefaults.forRdma(RdmaPlan.within(64 * MIB, ports(1), 63))).containsEntry("UD_TIMEOUT", "525600m");
    }

    @Test
    void aRankPollsOnEfaAlone() {
        assertThat(Fabric.maxSleepNs(List.of(new Resource("srd", "efa_0:1", 0))))
                .isLessThan(100_000);
        assertThat(Fabric.maxSleepNs(ports(1))).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aGpuIsNoNetworkDevice() {
        List<Resource> found = List.of(
                new Resource("rc_mlx5", "mlx5_0:1", 0),
                new Resource("cuda_copy", "cuda", 1),
                new Resource("self", "memory", 2));
        assertThat(Interfaces.only(found)).containsEntry("NET_DEVICES", "mlx5_0:1");
    }

    @Test
    void slingshotIsNamed(@TempDir Path classes) throws IOException {
        assertThat(Fabric.whyNoRdma(classes.resolve("infiniband"))).contains("no RDMA device");
        Files.createDirectories(classes.resolve("cxi/cxi0"));
        assertThat(Fabric.whyNoRdma(classes.resolve("infiniband"))).contains("Slingshot", "JMPI_INTERFACE=hsn0");
    }

    /** Each is a condition in UCX's source, or a way in which it was seen to hang. */
    @Test
    void noBudgetGivesSettingsThatCanStopProgress() {
        for (long budget = MIB; budget <= 16384 * MIB; budget += budget / 2) {
            Map<String, String> settings = UcxDefaults.forRdma(RdmaPlan.within(budget, ports(2), 999));
            ToIntFunction<String> value = name -> Integer.parseInt(settings.get(name));
            assertThat(settings.keySet()).noneMatch(name -> name.endsWith("MAX_BUFS"));
            assertThat(value.applyAsInt("RC_TX_CQ_MODERATION")).isZero();
            assertThat(value.applyAsInt("IB_RX_QUEUE_LEN")).isGreaterThanOrEqualTo(128);
            assertThat(value.applyAsInt("UD_TX_QUEUE_LEN")).isGreaterThan(64);
            assertThat(Integer.bitCount(value.applyAsInt("UD_RX_QUEUE_LEN"))).isOne();
            assertThat(value.applyAsInt("RC_TX_CQ_LEN"))
                    .isGreaterThanOrEqualTo(value.applyAsInt("RC_TX_QUEUE_LEN"))
                    .isGreaterThan(value.applyAsInt("RC_FC_WND_SIZE"));
        }
    }

    @Test
    void readsAndWritesUseTwoRails() {
        assertThat(UcxDefaults.forContext()).containsEntry("MAX_RMA_RAILS", "2");
    }

    @ParameterizedTest
    @CsvSource({"13,2,4", "14,2,2", "15,1,1", "22,1,1", "13,0,0"})
    void onlyUcx113PinsAPageTwice(int minorVersion, int devices, int pins) {
        assertThat(UcxDevice.pinsPerPage(minorVersion, devices)).isEqualTo(pins);
    }

    @Test
    void thePortOnTheRanksSocketComesFirst(@TempDir Path sysfs) throws IOException {
        Files.writeString(
                Files.createDirectories(sysfs.resolve("mlx5_0/device")).resolve("local_cpus"), "00000000,ffffffff\n");
        Files.writeString(
                Files.createDirectories(sysfs.resolve("mlx5_2/device")).resolve("local_cpus"), "ffffffff,00000000\n");
        List<Resource> sorted = Interfaces.nearestFirst(ports(3), sysfs, BigInteger.ONE.shiftLeft(40));
        assertThat(sorted.stream().map(Resource::device).distinct())
                .containsExactly("mlx5_2:1", "mlx5_0:1", "mlx5_1:1");
        assertThat(Interfaces.only(RdmaPlan.within(8 * MIB, sorted, 63).resources()))
                .isEqualTo(Map.of("TLS", "rc_mlx5,ud_mlx5", "NET_DEVICES", "mlx5_2:1"));
    }

    private static List<Resource> ports(int count) {
        return IntStream.range(0, count)
                .boxed()
                .flatMap(port ->
                        CONNECT_X.stream().map(transport -> new Resource(transport, "mlx5_" + port + ":1", port)))
                .toList();
    }
}
