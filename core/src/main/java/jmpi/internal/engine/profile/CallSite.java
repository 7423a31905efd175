package jmpi.internal.engine.profile;

import java.util.List;

/**
 * Where a program called jmpi.
 *
 * @param call the outermost method of either API, or empty
 * @param line the user's method and source line, or empty
 */
public record CallSite(String call, String line) {
    private static final List<String> INTERNALS = List.of(
            "jmpi.internal.", "jmpi.ffi.", "jmpi.shm.", "jmpi.tcp.", "jmpi.ucx.", "jmpi.nativempi.", "jmpi.grid.");

    public static CallSite of(StackTraceElement[] stack) {
        String call = "";
        for (StackTraceElement frame : stack) {
            if (isApi(frame)) {
                call = nameOf(frame);
            } else if (isUsers(frame)) {
                return new CallSite(
                        call,
                        frame.getClassName() + "." + methodOf(frame) + "(" + frame.getFileName() + ":"
                                + frame.getLineNumber() + ")");
            }
        }
        return new CallSite(call, "");
    }

    public static boolean isUsers(StackTraceElement frame) {
        String module = String.valueOf(frame.getModuleName());
        for (String prefix : INTERNALS) {
            if (frame.getClassName().startsWith(prefix)) {
                return false;
            }
        }
        return !isApi(frame) && !module.startsWith("java.") && !module.startsWith("jdk.");
    }

    /** Names the jmpi method that began the call. The name includes its class, unless that is a communicator. */
    static String entryOf(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (type.startsWith("jmpi.")
                    && !type.startsWith("jmpi.internal.engine.profile.")
                    && !type.startsWith("jmpi.internal.startup.runtime.")) {
                String owner = type.substring(type.lastIndexOf('.') + 1);
                return (owner.startsWith("Comm") || owner.endsWith("Comm") ? "" : owner + ".") + nameOf(frame);
            }
        }
        return "";
    }

    private static boolean isApi(StackTraceElement frame) {
        String type = frame.getClassName();
        return (type.startsWith("jmpi.") || type.startsWith("mpi.")) && type.indexOf('.') == type.lastIndexOf('.');
    }

    /** A constructor goes by its class. */
    private static String nameOf(StackTraceElement frame) {
        String method = frame.getMethodName();
        if (method.startsWith("<")) {
            return "new " + frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
        }
        return methodOf(frame);
    }

    /** A lambda goes by the method that it is written in. javac calls it lambda$save$0, and Kotlin save$lambda$0. */
    private static String methodOf(StackTraceElement frame) {
        String method = frame.getMethodName();
        return method.contains("lambda$") ? method.split("\\$", -1)[method.startsWith("lambda$") ? 1 : 0] : method;
    }

    @Override
    public String toString() {
        return (call.isEmpty() ? "its own code" : call) + (line.isEmpty() ? "" : " at " + line);
    }
}
