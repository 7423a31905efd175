package jmpi.internal.transport.auth;

import java.io.IOException;
import java.net.ProtocolException;
import jmpi.internal.transport.auth.ControlLink.Kind;
import jmpi.internal.transport.auth.ControlLink.Message;

/**
 * How the two ends of a new connection show each other that they have a secret, without sending it. Both nonces are
 * signed, so a recorded handshake is of no use again.
 *
 * <pre>
 * server                                        client
 *   |-- CHALLENGE: protocol, nonce ----------------->|
 *   |&lt;-- JOIN: signature, nonce, claim --------------|
 *   |-- ADMITTED: signature, or REFUSED: why ------->|
 * </pre>
 *
 * @param protocol names the purpose and its version
 * @param server what an error calls the server
 * @param secret what an error calls the secret
 */
public record Handshake(String protocol, Token token, String server, String secret) {
    /**
     * A client that has shown the secret, and waits for the verdict.
     *
     * @param claim what it says about itself
     * @param proof the server's signature
     */
    public record Client(ControlLink link, String claim, String proof) {
        public void admit() {
            link.send(Kind.ADMITTED, proof);
        }

        public void refuse(String why) {
            link.send(Kind.REFUSED, why);
            link.close();
        }
    }

    /**
     * Takes the client's part.
     *
     * @throws ProtocolException if the server refuses it, or is not the one that was meant
     */
    public void introduce(ControlLink link, String claim) throws IOException {
        answer(link, awaitChallenge(link, ControlLink.HANDSHAKE_MS), claim, ControlLink.HANDSHAKE_MS);
    }

    /** The first half of {@link #introduce}. A timeout of 0 is none. */
    public Message awaitChallenge(ControlLink link, int timeoutMs) throws IOException {
        Message challenge = link.receiveShort(timeoutMs);
        if (challenge.kind() != Kind.CHALLENGE || !challenge.text().startsWith(protocol + " ")) {
            throw new ProtocolException("it is no " + server + " of this version of jmpi");
        }
        return challenge;
    }

    /** The second half. A client that gives up here may leave a server that has admitted it. */
    public void answer(ControlLink link, Message challenge, String claim, int verdictMs) throws IOException {
        String signed = Token.newSecret() + " " + claim;
        link.send(Kind.JOIN, token.sign(Kind.JOIN.name(), challenge.text(), signed) + " " + signed);
        Message verdict = link.receiveShort(verdictMs);
        if (verdict.kind() == Kind.REFUSED) {
            throw new ProtocolException(verdict.text());
        }
        if (!token.hasSigned(verdict.text(), Kind.ADMITTED.name(), challenge.text(), signed)) {
            throw new ProtocolException("it does not have the " + secret);
        }
    }

    /** Takes the server's part, up to the verdict. */
    Client challenge(ControlLink link) throws IOException {
        String challenge = protocol + " " + Token.newSecret();
        link.send(Kind.CHALLENGE, challenge);
        String[] answer = link.receiveShort(ControlLink.HANDSHAKE_MS).text().split(" ", 3);
        String signed = answer.length == 3 ? answer[1] + " " + answer[2] : "";
        if (answer.length != 3 || !token.hasSigned(answer[0], Kind.JOIN.name(), challenge, signed)) {
            link.send(Kind.REFUSED, "its " + server + " has another " + secret);
            throw new ProtocolException("it does not have the " + secret);
        }
        return new Client(link, answer[2], token.sign(Kind.ADMITTED.name(), challenge, signed));
    }
}
