package jmpi.launcher;

/** A mistake that is found before any rank starts. The message is all that the user sees. */
final class BadInputException extends RuntimeException {
    static final int STATUS = 2;

    private static final long serialVersionUID = 1;

    BadInputException(String message) {
        super(message);
    }
}
