#include "model/tally.h"

#include <initializer_list>

namespace atomlens::model {

void Tally::add(const Tally& other, double weight) {
  for (const auto member :
       {&Tally::issued, &Tally::collidingLanes, &Tally::depth, &Tally::sectors, &Tally::packets,
        &Tally::l2Requests, &Tally::loneRequests, &Tally::fullSectors, &Tally::wideSectors,
        &Tally::loadSectors, &Tally::loadPackets, &Tally::wavefronts, &Tally::loadWavefronts}) {
    this->*member += other.*member * weight;
  }
}

Tally Tally::times(double factor) const {
  Tally product;
  product.add(*this, factor);
  return product;
}

}  // namespace atomlens::model
