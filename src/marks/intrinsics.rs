//! The operations that passes must know of.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// `atomic("add")`. The first argument is the address, and the result is the old value.
    Atomic(Atomic),
    /// `fence("device")`.
    Fence(Scope),
    /// `collective("barrier")`.
    Collective(Collective),
    /// `read_only_load`: reads what its argument points to, which the kernel never writes.
    ReadOnlyLoad,
    /// `fresh_load`: its operand, read so that it shows what other blocks have written.
    FreshLoad,
    /// `clock`.
    Clock,
    /// `sleep`: lets time pass, and does nothing else.
    Sleep,
    /// `exit`: ends the thread, on a device that can.
    Exit,
    /// Whether a thread has failed, so that the callers of a function that may fail must return.
    MustStop,
    /// `lanes_present`: the mask of an operation that has none, for the lanes that are there.
    LanesPresent,
    /// `shift("left")`: a shift that gives CUDA's result by any count.
    Shift(Direction),
    /// `printf`: that function, or a part of its work.
    Printf,
    /// `flush`: its operand, or zero for a denormal one under `-ftz`.
    Flush,
    /// `points_into("shared")`: whether its argument does.
    PointsInto(Memory),
    /// `staging`: it takes the buffer of a shuffle region after its own arguments.
    Staging,
}

impl Intrinsic {
    pub fn is_replaced_by_a_pass(self) -> bool {
        use {self::Collective::*, Intrinsic::*};
        matches!(
            self,
            Printf
                | Flush
                | PointsInto(_)
                | Collective(NamedBarrier | NamedArrival | NamedVote | GridBarrier | Poll)
        )
    }
}

named! {
    /// An atomic load or store is no builtin, but an access to `volatile` memory beside a fence.
    pub enum Atomic {
        Exchange = "exchange",
        /// Takes the address, the value that it expects and the new one.
        CompareAndSwap = "compare_and_swap",
        Add = "add",
        Subtract = "subtract",
        /// Counts up to its operand, and then starts again at zero.
        Increment = "increment",
        /// Counts down to zero, and then starts again at its operand.
        Decrement = "decrement",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

named! {
    /// Who sees memory in the order that a fence gives it.
    pub enum Scope {
        Block = "block",
        Device = "device",
        System = "system",
    }
}

named! {
    /// An operation that threads do together. A warp's takes the mask of its lanes first, except
    /// for `ActiveMask`, `Convergence` and `ShuffleRegion`.
    pub enum Collective {
        Barrier = "barrier",
        /// A barrier that gives all threads one result.
        BlockVote = "block_vote",
        /// Takes a number, and a count of threads or zero for the whole block. `Barrier` has the
        /// number 0, PTX has up to 15, and a tile has `16 + 1024 / size + rank`.
        NamedBarrier = "named_barrier",
        /// Counts for such a barrier, and does not wait.
        NamedArrival = "named_arrival",
        /// Such a barrier with a predicate too. It gives the count of threads for which that holds.
        NamedVote = "named_vote",
        GridBarrier = "grid_barrier",
        /// Lets the block's other threads run, in a loop that only polls what they write. It is
        /// told whether this is the loop's first turn.
        Poll = "poll",
        WarpBarrier = "warp_barrier",
        /// A barrier for the lanes that can come, as in lock step.
        Convergence = "convergence",
        Shuffle = "shuffle",
        Ballot = "ballot",
        ActiveMask = "active_mask",
        Match = "match",
        Reduce = "reduce",
        /// Stands for the shuffles that one work-item may do for its whole warp.
        ShuffleRegion = "shuffle_region",
    }
}

/// The threads that a collective waits for in CUDA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Warp,
    Block,
}

impl Collective {
    pub fn group(self) -> Group {
        match self {
            Self::Barrier
            | Self::BlockVote
            | Self::NamedBarrier
            | Self::NamedArrival
            | Self::NamedVote
            | Self::GridBarrier
            | Self::Poll => Group::Block,
            Self::WarpBarrier
            | Self::Convergence
            | Self::Shuffle
            | Self::Ballot
            | Self::ActiveMask
            | Self::Match
            | Self::Reduce
            | Self::ShuffleRegion => Group::Warp,
        }
    }

    /// Whether threads pass values by it. On the portable target such a one takes the activity flag
    /// and its group's scratch after its own arguments.
    pub fn exchanges_values(self) -> bool {
        use Collective::*;
        matches!(
            self,
            BlockVote | NamedVote | Shuffle | Ballot | ActiveMask | Match | Reduce | ShuffleRegion
        )
    }
}

named! {
    /// How a shuffle finds the lane that it reads.
    pub enum Shuffle {
        Index = "index",
        Up = "up",
        Down = "down",
        Xor = "xor",
    }
}

named! {
    /// CUDA's kinds of memory. Its local memory is a thread's own.
    pub enum Memory {
        Global = "global",
        Shared = "shared",
        Constant = "constant",
        Local = "local",
    }
}

named! {
    pub enum Direction {
        Left = "left",
        Right = "right",
    }
}
