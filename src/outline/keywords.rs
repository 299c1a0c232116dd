//! The reserved words, in all their spellings.

bitflags::bitflags! {
    /// A set of keywords.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Keywords: u32 {
        const CONST = 1 << 0;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        const TYPEDEF = 1 << 3;
        const STATIC = 1 << 4;
        const EXTERN = 1 << 5;
        const INLINE = 1 << 6;
        const CONSTEXPR = 1 << 7;
        const FRIEND = 1 << 8;
        const VIRTUAL = 1 << 9;
        const EXPLICIT = 1 << 10;
        const MUTABLE = 1 << 11;
        const THREAD_LOCAL = 1 << 12;
        const GLOBAL = 1 << 13;
        const DEVICE = 1 << 14;
        const HOST = 1 << 15;
        const SHARED = 1 << 16;
        const CONSTANT = 1 << 17;
        const MANAGED = 1 << 18;
        const LOCAL = 1 << 19;
        const FORCEINLINE = 1 << 20;
        const NOINLINE = 1 << 21;
        /// A concept is a `constexpr bool` variable template with this.
        const CONCEPT = 1 << 22;

        /// The execution and memory spaces.
        const CUDA = Self::GLOBAL.bits() | Self::DEVICE.bits() | Self::HOST.bits()
            | Self::SHARED.bits() | Self::CONSTANT.bits() | Self::MANAGED.bits();
    }
}

impl Keywords {
    /// Whether the sets have a keyword in common.
    pub fn has(self, any: Self) -> bool {
        self.intersects(any)
    }
}

/// What an identifier token is, before any lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// Not an identifier token at all.
    None,
    Name,
    /// A qualifier or storage class; an empty set if it means nothing to us.
    Specifier(Keywords),
    Fundamental,
    /// `struct`, `class`, `union` or `enum`.
    ClassKey,
    Decltype,
    /// Opens an attribute.
    Attribute,
    /// Allowed anywhere, and meaningless.
    Noise,
    Other,
}

impl Word {
    /// Whether it is one of these specifiers.
    pub fn is(self, any: Keywords) -> bool {
        matches!(self, Self::Specifier(keyword) if keyword.has(any))
    }

    /// Whether this word, spelled `text`, is a keyword for a type. The host compiler has a few more.
    pub fn is_simple_type(self, text: &str) -> bool {
        self == Self::Fundamental || matches!(text, "auto" | "char8_t" | "_Complex" | "__complex__")
    }

    pub fn of(text: &str) -> Self {
        Self::Specifier(match text {
            "int" | "float" | "void" | "unsigned" | "double" | "char" | "bool" | "long"
            | "short" | "signed" | "__signed__" | "wchar_t" | "char16_t" | "char32_t"
            | "__int128" => return Self::Fundamental,
            "const" | "__const" | "__const__" => Keywords::CONST,
            "volatile" | "__volatile" | "__volatile__" => Keywords::VOLATILE,
            "__restrict__" | "__restrict" => Keywords::RESTRICT,
            "typedef" => Keywords::TYPEDEF,
            "static" => Keywords::STATIC,
            "extern" => Keywords::EXTERN,
            "inline" | "__inline" | "__inline__" | "__inline_hint__" => Keywords::INLINE,
            "constexpr" | "consteval" => Keywords::CONSTEXPR,
            "friend" => Keywords::FRIEND,
            "virtual" => Keywords::VIRTUAL,
            "explicit" => Keywords::EXPLICIT,
            "mutable" => Keywords::MUTABLE,
            "thread_local" | "__thread" => Keywords::THREAD_LOCAL,
            "__global__" => Keywords::GLOBAL,
            "__device__" => Keywords::DEVICE,
            "__host__" => Keywords::HOST,
            "__shared__" => Keywords::SHARED,
            "__constant__" => Keywords::CONSTANT,
            "__managed__" => Keywords::MANAGED,
            "__local__" => Keywords::LOCAL,
            "__forceinline__" | "__forceinline" => Keywords::FORCEINLINE,
            "__noinline__" => Keywords::NOINLINE,
            "register" | "constinit" => Keywords::default(),
            "struct" | "class" | "union" | "enum" => return Self::ClassKey,
            "decltype" | "__decltype" | "typeof" | "__typeof" | "__typeof__" => {
                return Self::Decltype;
            }
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "__align__"
            | "__builtin_align__" | "__launch_bounds__" | "__maxnreg__" | "__cluster_dims__" => {
                return Self::Attribute;
            }
            "__extension__" | "__grid_constant__" | "__cdecl" | "__stdcall"
            | "__device_builtin__" => return Self::Noise,
            "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break"
            | "continue" | "return" | "goto" | "auto" | "typename" | "template" | "using"
            | "namespace" | "operator" | "this" | "true" | "false" | "nullptr" | "sizeof"
            | "alignof" | "__alignof" | "__alignof__" | "noexcept" | "new" | "delete" | "throw"
            | "try" | "catch" | "typeid" | "static_cast" | "reinterpret_cast" | "const_cast"
            | "dynamic_cast" | "static_assert" | "asm" | "__asm" | "__asm__" | "public"
            | "protected" | "private" | "__builtin_offsetof" => return Self::Other,
            _ => return Self::Name,
        })
    }
}
