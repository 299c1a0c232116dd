//! The type traits that a library cannot compute by itself.

named! {
    pub enum Trait {
        UnderlyingType = "underlying_type",
        MakeIntegerSequence = "make_integer_sequence",
        IsSame = "is_same",
        IsEnum = "is_enum",
        IsClass = "is_class",
        IsUnion = "is_union",
        IsFunction = "is_function",
        IsMemberPointer = "is_member_pointer",
        IsBaseOf = "is_base_of",
        IsConvertible = "is_convertible",
        IsConstructible = "is_constructible",
        IsAssignable = "is_assignable",
        IsPolymorphic = "is_polymorphic",
        IsEmpty = "is_empty",
        /// `is_empty` for the library's own layouts, which may ask it of any class.
        HasNoData = "has_no_data",
        IsAggregate = "is_aggregate",
        IsStandardLayout = "is_standard_layout",
        IsTrivial = "is_trivial",
        IsTriviallyCopyable = "is_trivially_copyable",
        IsTriviallyDestructible = "is_trivially_destructible",
        IsTriviallyConstructible = "is_trivially_constructible",
        IsTriviallyDefaultConstructible = "is_trivially_default_constructible",
        IsTriviallyAssignable = "is_trivially_assignable",
    }
}
