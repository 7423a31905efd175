package jmpi.shm;

/** A rank on this host, this one included. */
record ShmPeer(RankFile file, InboxWriter writer) {}
