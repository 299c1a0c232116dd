//! Writes a tree so that its reading is plain: types in `«»`, declarators in English order, and
//! every operator in parentheses.

use crate::syntax::ast::*;

fn join<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn maybe<T>(item: Option<T>, before: &str, show: impl Fn(T) -> String) -> String {
    item.map(|item| format!("{before}{}", show(item))).unwrap_or_default()
}

pub fn name(name: &Name) -> String {
    let parts = name.qualifiers.iter().chain([&name.last]).map(|part| {
        let arguments = maybe(part.arguments, "<", |list| join(list, argument) + ">");
        format!("{}{}{arguments}", part.text, maybe(part.ty, "", type_name))
    });
    parts.collect::<Vec<_>>().join("::")
}

fn argument(argument: &TemplateArgument) -> String {
    match argument {
        TemplateArgument::Type(ty) => type_name(ty),
        TemplateArgument::Value(value) => expression(value),
    }
}

fn type_name(ty: &TypeName) -> String {
    declarator(&ty.specifiers, &ty.declarator)
}

fn attributes(list: &[Attribute]) -> String {
    list.iter().map(|it| format!(" @{}({})", it.name, join(it.arguments, expression))).collect()
}

fn declarator(specifiers: &Specifiers, declarator: &Declarator) -> String {
    let constness = |keywords: Keywords| if keywords.has(Keywords::CONST) { "const " } else { "" };
    let derivations = declarator.derivations.iter().rev().map(|derivation| match *derivation {
        Derivation::Pointer(keywords) => format!("{}* ", constness(keywords)),
        Derivation::MemberPointer(class, _) => format!("{}::* ", name(class)),
        Derivation::Reference { is_rvalue, .. } => if is_rvalue { "&& " } else { "& " }.to_owned(),
        Derivation::Array(bound) => format!("[{}] ", maybe(bound, "", expression)),
        Derivation::Function(signature) => format!(
            "{}fn({}){} ",
            constness(signature.keywords),
            join(signature.parameters, |it| type_name(&it.ty)
                + &maybe(it.default, " = ", expression)),
            maybe(signature.trailing_return, " -> ", type_name),
        ),
    });
    let base = match specifiers.ty {
        TypeSpecifier::Missing => "?".to_owned(),
        TypeSpecifier::Fundamental(words) => words.join(" "),
        TypeSpecifier::Auto(_) | TypeSpecifier::DecltypeAuto => "auto".to_owned(),
        TypeSpecifier::Decltype(operand) => format!("decltype {}", expression(operand)),
        TypeSpecifier::Typeof(operand) => format!("typeof {}", argument(&operand)),
        TypeSpecifier::Named(ty) => name(ty),
        TypeSpecifier::Class(class) => format!(
            "{}{}{}{}{}",
            class.key,
            maybe(class.name, " ", name),
            attributes(class.attributes),
            class.bases.iter().map(|base| format!(" : {}", type_name(base.ty))).collect::<String>(),
            maybe(class.members, " {", |members| join(members, declaration) + "}"),
        ),
        TypeSpecifier::Enum(definition) => format!(
            "enum{}{}",
            maybe(definition.underlying, " : ", type_name),
            maybe(definition.enumerators, " ", |all| join(all, |it| it.name.to_owned())),
        ),
    };
    format!(
        "{}«{}{}{base}»{}{}{}",
        declarator.name.map(|it| name(it) + ": ").unwrap_or_default(),
        derivations.collect::<String>(),
        constness(specifiers.keywords),
        if declarator.is_pack { "..." } else { "" },
        attributes(specifiers.attributes),
        attributes(declarator.attributes),
    )
}

fn initializer(initializer: Initializer) -> String {
    match initializer {
        Initializer::Copy(value) => format!(" = {}", expression(value)),
        Initializer::Parentheses(values) => format!("({})", join(values, expression)),
        Initializer::Braces(list) => expression(list),
        Initializer::Body(_) => " body".to_owned(),
        Initializer::Default => " default".to_owned(),
        Initializer::Delete => " delete".to_owned(),
    }
}

fn simple(simple: &Simple) -> String {
    if simple.declarators.is_empty() {
        let at = simple.at;
        let nothing =
            Declarator { name: None, derivations: &[], is_pack: false, attributes: &[], at };
        return declarator(&simple.specifiers, &nothing);
    }
    join(simple.declarators, |item| {
        item.bindings.iter().map(|name| format!("{name}: ")).collect::<String>()
            + &declarator(&simple.specifiers, &item.declarator)
            + &maybe(item.bit_width, " bits ", expression)
            + &maybe(item.initializer, "", initializer)
    })
}

pub fn declaration(node: &Declaration) -> String {
    match node.kind {
        DeclarationKind::Simple(it) | DeclarationKind::Instantiation { declaration: it, .. } => {
            simple(it)
        }
        DeclarationKind::Template(parameters, inner) => {
            let parameter = |it: &TemplateParameter| {
                let head = match it.kind {
                    TemplateParameterKind::Value(ty) => type_name(ty),
                    _ => it.name.unwrap_or("_").to_owned() + if it.is_pack { "..." } else { "" },
                };
                head + &maybe(it.default.as_ref(), " = ", argument)
            };
            format!("template<{}> {}", join(parameters, parameter), declaration(inner))
        }
        DeclarationKind::Namespace { name, declarations, .. } => {
            format!("namespace {name} {{{}}}", join(declarations, declaration))
        }
        DeclarationKind::Linkage { declarations, .. } => join(declarations, declaration),
        DeclarationKind::Alias(alias, ty, _) => format!("using {alias} = {}", type_name(ty)),
        DeclarationKind::Using(names) => format!("using {}", join(names, name)),
        DeclarationKind::UsingNamespace(used)
        | DeclarationKind::UsingEnum(used)
        | DeclarationKind::UsingPack(used)
        | DeclarationKind::NamespaceAlias(_, used) => name(used),
        DeclarationKind::StaticAssert(condition, _) => format!("assert {}", expression(condition)),
        DeclarationKind::Access(_) | DeclarationKind::Friend(_) | DeclarationKind::Empty => {
            "-".to_owned()
        }
        DeclarationKind::BrokenGuide(class, _) => format!("broken guide {class}"),
        DeclarationKind::Broken(broken) => {
            format!("broken {:?}{}", broken.names, if broken.may_hold_data { " data" } else { "" })
        }
    }
}

pub fn statement(node: &Stmt) -> String {
    let condition = |condition| match condition {
        Condition::Expr(value) => expression(value),
        Condition::Declaration(variable) => simple(variable),
    };
    match node.kind {
        StmtKind::Empty => "-".to_owned(),
        StmtKind::Expr(value) => expression(value),
        StmtKind::Declaration(inner) => declaration(inner),
        StmtKind::Block(all) => {
            format!("{{{}}}", all.iter().map(statement).collect::<Vec<_>>().join("; "))
        }
        StmtKind::If { init, condition: test, then, otherwise, .. } => format!(
            "(if{} {} {}{})",
            maybe(init, " ", statement),
            condition(test),
            statement(then),
            maybe(otherwise, " else ", statement)
        ),
        StmtKind::Switch { condition: test, body, .. } | StmtKind::While(test, body) => {
            format!("(on {} {})", condition(test), statement(body))
        }
        StmtKind::DoWhile(body, test) => format!("(do {} {})", statement(body), expression(test)),
        StmtKind::For { init, condition: test, body, .. } => {
            format!("(for {}{} {})", statement(init), maybe(test, " ", condition), statement(body))
        }
        StmtKind::RangeFor { variable, range, body } => {
            format!("(for {} in {} {})", simple(variable), expression(range), statement(body))
        }
        StmtKind::Unroll(count, next) => {
            format!("unroll{} {}", maybe(count, " ", expression), statement(next))
        }
        StmtKind::Case(value, next) => {
            format!("case{} {}", maybe(value, " ", expression), statement(next))
        }
        StmtKind::Label(label, next) => format!("label {label} {}", statement(next)),
        StmtKind::Goto(label) => format!("goto {label}"),
        StmtKind::Return(value) => format!("return{}", maybe(value, " ", expression)),
        StmtKind::Asm(asm) => {
            format!("asm {} {} {}", asm.outputs.len(), asm.inputs.len(), asm.clobbers.len())
        }
        StmtKind::Unread(unread) => {
            format!("unread {:?} ({})", unread.names, join(unread.parts, statement))
        }
        StmtKind::Break | StmtKind::Continue | StmtKind::Try => format!("{:?}", node.kind),
    }
}

pub fn expression(node: &Expr) -> String {
    let show = expression;
    match node.kind {
        ExprKind::Number(text) | ExprKind::Character(text) | ExprKind::Refused(text) => {
            text.to_owned()
        }
        ExprKind::String(pieces) => pieces.concat(),
        ExprKind::Name(it) => name(it),
        ExprKind::Parentheses(inner) => show(inner),
        ExprKind::Prefix(op, operand) => format!("({op}{})", show(operand)),
        ExprKind::Postfix(op, operand) => format!("({}{op})", show(operand)),
        ExprKind::Binary(op, left, right) => format!("({} {op} {})", show(left), show(right)),
        ExprKind::Conditional(a, b, c) => {
            format!("({} ? {} : {})", show(a), maybe(b, "", show), show(c))
        }
        ExprKind::Call(callee, arguments) => format!("{}({})", show(callee), join(arguments, show)),
        ExprKind::Launch(kernel, arguments) => {
            format!("{}<<<>>>({})", show(kernel), join(arguments, show))
        }
        ExprKind::Index(array, index) => format!("{}[{}]", show(array), show(index)),
        ExprKind::Member { object, name: member, .. } => {
            format!("{}.{}", show(object), name(member))
        }
        ExprKind::Cast(_, ty, operand) => format!("({} {})", type_name(ty), show(operand)),
        ExprKind::Construct(ty, values) => type_name(ty) + &initializer(values),
        ExprKind::List(values) => format!("{{{}}}", join(values, show)),
        ExprKind::Designated(member, value) => format!(".{member} {}", show(value)),
        ExprKind::Indexed(index, value) => format!("[{}] {}", show(index), show(value)),
        ExprKind::Requires(parameters, _) => {
            format!("requires({})", join(parameters, |it| type_name(&it.ty)))
        }
        ExprKind::SizeOf(operand) => format!("sizeof {}", argument(&operand)),
        ExprKind::AlignOf(operand) => format!("alignof {}", argument(&operand)),
        ExprKind::OffsetOf(ty, member) => format!("offsetof {} {}", type_name(ty), show(member)),
        ExprKind::NoExcept(operand) => format!("noexcept {}", show(operand)),
        ExprKind::Expansion(pattern) => show(pattern) + "...",
        ExprKind::Fold { op, left, right } => {
            format!("fold({}{op}{})", maybe(left, "", show), maybe(right, "", show))
        }
        ExprKind::Lambda(lambda) => format!(
            "lambda[{}]({}){}",
            join(lambda.captures, |capture| capture.name.to_owned()),
            join(lambda.signature.parameters, |it| type_name(&it.ty)),
            statement(lambda.body)
        ),
        ExprKind::Statements(block) => statement(block),
        ExprKind::New { placement, ty, initializer: values } => {
            format!(
                "new({}) {}{}",
                join(placement, show),
                type_name(ty),
                maybe(values, "", initializer)
            )
        }
        ExprKind::Bool(_) | ExprKind::NullPtr | ExprKind::This | ExprKind::SizeOfPack(_) => {
            format!("{:?}", node.kind)
        }
    }
}
