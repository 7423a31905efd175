package jmpi.junit;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs a test method as a job, where JUnit would call it once. */
record JobExtension(MpiTest test, int ranks) implements ParameterResolver, InvocationInterceptor {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return (type == Comm.class || type == Mpi.class)
                && parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod());
    }

    /** Each rank puts in its own value later. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Mpi.Body body = mpi -> invoke(call, mpi);
        long timeoutSeconds = isDebugged() ? Integer.MAX_VALUE : test.timeoutSeconds();
        if (!test.processes()) {
            runThreads(body, timeoutSeconds);
        } else if (RankProcess.current() instanceof RankProcess rank) {
            rank.run(test.level(), body);
        } else {
            ProcessJob.run(context, ranks, timeoutSeconds);
        }
    }

    private static void invoke(ReflectiveInvocationContext<Method> call, Mpi mpi) {
        Object[] arguments = call.getArguments().toArray();
        Class<?>[] types = call.getExecutable().getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            arguments[i] = types[i] == Mpi.class ? mpi : types[i] == Comm.class ? mpi.world() : arguments[i];
        }
        var _ = ReflectionSupport.invokeMethod(
                call.getExecutable(), call.getTarget().orElseThrow(), arguments);
    }

    private void runThreads(Mpi.Body body, long timeoutSeconds) throws Throwable {
        FutureTask<Boolean> job = new FutureTask<>(() -> Mpi.run(ranks, test.level(), body), true);
        Thread caller = Thread.ofPlatform().name("jmpi-junit").daemon().start(job);
        try {
            var _ = job.get(timeoutSeconds, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof MpiException failure
                            && failure.reason() == MpiException.Reason.PROCESS_FAILED
                            && failure.getCause() instanceof Throwable own
                    ? Failures.ofRank(failure.worldRanks().getFirst(), ranks, own)
                    : e.getCause() instanceof Throwable other ? other : e;
        } catch (TimeoutException e) {
            caller.interrupt();
            caller.join();
            // The lines after the first say what each rank was doing.
            String report = job.state() == Future.State.FAILED
                    ? String.valueOf(job.exceptionNow().getMessage()).replaceFirst(".*", "")
                    : "";
            throw Failures.ofTimeout(timeoutSeconds, report);
        } finally {
            caller.interrupt();
        }
    }

    private static boolean isDebugged() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(flag -> flag.startsWith("-agentlib:jdwp") || flag.startsWith("-Xrunjdwp"));
    }
}
