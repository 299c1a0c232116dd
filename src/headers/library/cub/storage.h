// CUB: temporary storage. Programs size shared memory by it, so each class's has the size and the
// alignment of CUB 3.0's, though it is used in other ways.
#pragma cu2cl needs cub

namespace cub {

// The size and alignment of some data.
struct Room { size_t size, alignment; };

constexpr size_t larger(size_t a, size_t b) { return a > b ? a : b; }
constexpr size_t rounded_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

template <class T> constexpr Room room_for(size_t count) { return {count * sizeof(T), alignof(T)}; }

constexpr Room room_for_both(Room a, Room b) {
    return {rounded_up(a.size, b.alignment) + b.size, larger(a.alignment, b.alignment)};
}

constexpr Room room_for_either(Room a, Room b) {
    return {larger(a.size, b.size), larger(a.alignment, b.alignment)};
}

// A whole is padded to a multiple of `unit` and of its alignment, but is aligned to 16 bytes at most.
constexpr Room whole_room(Room parts, size_t unit = 1) {
    return {rounded_up(parts.size, larger(parts.alignment, unit)),
            larger(parts.alignment, unit) < 16 ? larger(parts.alignment, unit) : 16};
}

// A warp whose size is a power of two needs no memory. Another has a slot for each lane, and for
// the longest step between two.
constexpr size_t warp_slots(size_t lanes, size_t step = 1) {
    return (lanes & (lanes - 1)) == 0 ? 0 : 2 * step > lanes ? lanes + step : warp_slots(lanes, 2 * step);
}

// `extra` is the number of bytes that go with each slot.
template <class T> constexpr Room room_for_warp(size_t lanes, size_t extra) {
    return warp_slots(lanes) == 0 ? room_for<char>(1)
                                  : whole_room({warp_slots(lanes) * (sizeof(T) + extra), alignof(T)});
}

// Runs of an even length above two have a gap after each.
template <class T> constexpr Room room_for_runs(size_t threads, size_t length) {
    return whole_room(
        cub::room_for<T>((threads + length - 1) / length * (length + (length > 2 && length % 2 == 0))), 16);
}

// As many slots as fit in `Size` bytes.
template <class Slot, size_t Size, size_t Alignment, size_t Rest = Size % sizeof(Slot)> struct Slots {
    alignas(larger(Alignment, alignof(Slot))) Slot slots[Size / sizeof(Slot)];
    char rest[Rest];
};
template <class Slot, size_t Size, size_t Alignment> struct Slots<Slot, Size, Alignment, 0> {
    alignas(larger(Alignment, alignof(Slot))) Slot slots[Size / sizeof(Slot)];
};

// Storage is trivial whatever it holds, so that it can be in a union.
template <class T> struct RawSlot { alignas(T) char bytes[sizeof(T)]; };
template <class T>
using SlotFor = typename std::conditional<std::is_trivial<T>::value, T, RawSlot<T>>::type;

}  // namespace cub
