#pragma once

namespace atomlens::model {

// What requests cost, retries included: a sum over some of them, or the mean of one.
struct Tally {
  double issued = 0;  // warp-wide atomics; loads and stores for Op::Plain
  double collidingLanes = 0;
  double depth = 0;  // the most lanes on one element

  // Global memory, and other blocks' shared memory.
  double sectors = 0;
  double packets = 0;
  double l2Requests = 0;    // a CAS packet is cut in two at the middle of its line
  double loneRequests = 0;  // L2 requests with a single lane, and so a single sector
  double fullSectors = 0;   // with every word updated
  double wideSectors = 0;   // with both of their 16-byte halves in use
  double loadSectors = 0;   // of the load that begins a CAS loop, which merges lanes on one word
  double loadPackets = 0;

  // The block's own shared memory.
  double wavefronts = 0;
  double loadWavefronts = 0;  // of the loads and locks in a retry loop

  void add(const Tally& other, double weight = 1);
  Tally times(double factor) const;
};

}  // namespace atomlens::model
