//! The stable codes of errors and warnings. `docs/errors.md` explains each, here as well as there.

const MANUAL: &str = include_str!("../../docs/errors.md");

const ERRORS: bool = false;
const WARNINGS: bool = true;

macro_rules! codes {
    ($($severity:ident { $($variant:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `check` gives some"))]
        pub enum Code {
            $($($variant,)*)*
        }

        impl Code {
            #[cfg(any(test, feature = "cli"))]
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }

            pub fn is_warning(self) -> bool {
                match self {
                    $($(Self::$variant)|* => $severity,)*
                }
            }
        }
    };
}

codes! {
    ERRORS {
        // Reading and preprocessing.
        Io = "io",
        InvalidOption = "invalid-option",
        InvalidToken = "invalid-token",
        MissingInclude = "missing-include",
        UnreadHeader = "unread-header",
        InvalidDirective = "invalid-directive",
        InvalidMacroUse = "invalid-macro-use",
        ErrorDirective = "error-directive",
        LimitExceeded = "limit-exceeded",
        // C++.
        Syntax = "syntax",
        Undeclared = "undeclared",
        UnknownMember = "unknown-member",
        AmbiguousName = "ambiguous-name",
        TypeMismatch = "type-mismatch",
        NoMatchingFunction = "no-matching-function",
        AmbiguousCall = "ambiguous-call",
        InvalidDeclaration = "invalid-declaration",
        IncompleteType = "incomplete-type",
        NotConstant = "not-constant",
        StaticAssertion = "static-assertion",
        InvalidTemplate = "invalid-template",
        NotAssignable = "not-assignable",
        InvalidStatement = "invalid-statement",
        Undefined = "undefined",
        // CUDA's rules.
        HostOnly = "host-only",
        InvalidKernel = "invalid-kernel",
        InvalidQualifier = "invalid-qualifier",
        ConstantWritten = "constant-written",
        // Valid CUDA that is not translated.
        Unsupported = "unsupported",
        Recursion = "recursion",
        AddressSpace = "address-space",
        InlinePtx = "inline-ptx",
        Printf = "printf",
        Fp64Layout = "fp64-layout",
        // Choosing kernels.
        NoSuchKernel = "no-such-kernel",
        NoKernelFound = "no-kernel-found",
        KernelSkipped = "kernel-skipped",
        Internal = "internal",
        // Projects.
        MissingLibrary = "missing-library",
        HostCompiler = "host-compiler",
        Build = "build",
    }
    WARNINGS {
        WarningDirective = "warning-directive",
        MacroRedefined = "macro-redefined",
        ImplicitInt = "implicit-int",
        NoInstance = "no-instance",
        UnknownInstance = "unknown-instance",
        HostLambda = "host-lambda",
        NoKernel = "no-kernel",
        Fp64Demoted = "fp64-demoted",
        Relocatable = "relocatable",
        Consequence = "consequence",
        LargeParameters = "large-parameters",
    }
}

impl Code {
    /// Its section of the manual, without the heading.
    pub fn explanation(self) -> &'static str {
        let heading = format!("### {}", self.name());
        let start =
            MANUAL.match_indices(&heading).map(|(index, _)| &MANUAL[index + heading.len()..]);
        let section = start.into_iter().find(|rest| rest.starts_with(char::is_whitespace));
        section.and_then(|rest| rest.split("\n##").next()).unwrap_or_default().trim()
    }

    /// The way round for a problem that has none of its own.
    pub fn general_help(self) -> String {
        let (_, help) = self.explanation().split_once("Way round:").unwrap_or_default();
        help.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_exactly_these_codes_each_with_a_way_round() {
        let headings: Vec<_> =
            MANUAL.lines().filter_map(|line| line.strip_prefix("### ")).collect();
        assert_eq!(headings, Code::ALL.iter().map(|code| code.name()).collect::<Vec<_>>());
        for code in Code::ALL {
            assert_ne!(code.general_help(), "", "{code:?}");
        }
    }
}
