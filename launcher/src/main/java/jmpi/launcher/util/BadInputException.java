package jmpi.launcher.util;

/** A mistake that is found before any rank starts. The message is all that the user sees. */
public final class BadInputException extends RuntimeException {
    public static final int STATUS = 2;

    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }
}
