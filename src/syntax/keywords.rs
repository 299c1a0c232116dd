//! The reserved words, in all their spellings.

use super::ast::Keywords;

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
