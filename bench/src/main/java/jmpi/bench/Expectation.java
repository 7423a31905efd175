package jmpi.bench;

/** What a call should have left in its receive buffer, block by block. */
interface Expectation {
    /** The block is a copy of one that {@code source} sent. */
    void copied(int recvBlock, int source, int sendBlock);

    /** The only block is the sum of one block of every rank. */
    void summed(int sendBlock);

    /** The only block has had this rank's own added to it. */
    void accumulated();
}
