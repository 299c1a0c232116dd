//! The stable codes of errors and warnings.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    // Reading and preprocessing.
    Io,
    InvalidOption,
    InvalidToken,
    MissingInclude,
    InvalidDirective,
    InvalidMacroUse,
    ErrorDirective,
    LimitExceeded,
    // C++.
    Syntax,
    Undeclared,
    UnknownMember,
    AmbiguousName,
    TypeMismatch,
    NoMatchingFunction,
    AmbiguousCall,
    InvalidDeclaration,
    IncompleteType,
    NotConstant,
    StaticAssertion,
    InvalidTemplate,
    NotAssignable,
    InvalidStatement,
    Undefined,
    // CUDA's rules.
    HostOnly,
    InvalidKernel,
    InvalidQualifier,
    ConstantWritten,
    // Valid CUDA that is not translated.
    Unsupported,
    Recursion,
    AddressSpace,
    Divergence,
    InlinePtx,
    Printf,
    Fp64Layout,
    // Choosing kernels.
    NoSuchKernel,
    KernelSkipped,
    Internal,
    // Warnings.
    WarningDirective,
    MacroRedefined,
    UnreadHeader,
    ImplicitInt,
    NoInstance,
    Fp64Demoted,
    Portability,
}

impl Code {
    pub fn is_warning(self) -> bool {
        self as u8 >= Self::WarningDirective as u8
    }
}
