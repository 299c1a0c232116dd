// Votes among a warp's lanes.
#include "marks.inc"

EXCHANGE("ballot", ballot) unsigned __ballot_sync(unsigned mask, int predicate);
EXCHANGE("active_mask", activemask) unsigned __activemask();

inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

inline int __uni_sync(unsigned mask, int predicate) {
    return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}
