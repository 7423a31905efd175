package jmpi.internal.transport.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The job's secret. Each side shows that it has it by an HMAC of both sides' nonces, so it is never sent. */
public final class Token {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int NONCE_BYTES = 16;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Mac mac;

    public Token(String secret) {
        try {
            // Made now, because the JDK reads files for its first Mac, and descriptors may have run out later.
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    /** Returns a new secret, as 32 hexadecimal digits. */
    public static String newSecret() {
        byte[] secret = new byte[NONCE_BYTES];
        RANDOM.nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    synchronized String sign(String... words) {
        return HexFormat.of().formatHex(mac.doFinal(String.join("\n", words).getBytes(UTF_8)));
    }

    boolean hasSigned(String signature, String... words) {
        return MessageDigest.isEqual(signature.getBytes(UTF_8), sign(words).getBytes(UTF_8));
    }
}
