//! Writes bodies and `do` blocks.

use super::fragments::fragment;
use super::{join, list};
use crate::model::{
    Disguise, Inert, Machine, Message, Name, Nested, Raised, Returned, Statement, Wrapper,
};

impl Machine {
    pub(super) fn block(&self, block: &[Statement]) -> String {
        if let [Statement::Nested(Nested { wrapper: Wrapper::Fragment, block, .. })] = block {
            return fragment("block", &self.block(block));
        }
        let statements = self.statements(block);
        // Tail expressions take another path through the macro than statements do.
        let is_expression =
            !matches!(block.last(), Some(Statement::Nested(_) | Statement::Inert(_)));
        let tail = statements.strip_suffix(';').filter(|_| is_expression && block.len() % 2 == 1);
        format!("{{ {} }}", tail.unwrap_or(&statements))
    }

    fn statements(&self, block: &[Statement]) -> String {
        // Macros are defined first and backwards, so that written order is not the order of running.
        let definitions = block.iter().rev().filter_map(|statement| match statement {
            Statement::Nested(Nested { wrapper: Wrapper::LocalMacro(site), block, .. }) => {
                Some(format!(
                    "macro_rules! local{site} {{ () => {{ {{ {} }} }}; }}",
                    self.statements(block)
                ))
            }
            _ => None,
        });
        join(definitions.chain(block.iter().map(|statement| self.statement(statement))), " ")
    }

    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Log(site, values) => {
                format!("w.log({site}, &[{}]);", list(values.iter().map(|value| self.value(value))))
            }
            Statement::Assign(variable, value) => {
                format!("*{} = {};", self.variable(*variable), self.value(value))
            }
            Statement::Raise(message, raised, None) => self.raise(*message, *raised),
            Statement::Raise(message, raised, Some(site)) => {
                format!("if w.spend({site}) {{ {} }}", self.raise(*message, *raised))
            }
            Statement::Attempt(site, Disguise::None) => format!("w.attempt({site})?;"),
            Statement::Attempt(site, Disguise::Macro) => format!("propagate!(w.attempt({site}));"),
            Statement::Attempt(site, Disguise::StandardName) => {
                format!("my::dbg!(w.attempt({site}));")
            }
            Statement::MaybeFail(site) => {
                format!("if let Err(fault) = w.attempt({site}) {{ return Err(fault); }}")
            }
            Statement::MaybeReturn(site, returned, disguise) => {
                maybe_return(*site, *returned, *disguise)
            }
            Statement::Burn => "w.burn();".to_owned(),
            Statement::Pause => "pause().await;".to_owned(),
            Statement::Inert(statement) => inert(*statement).to_owned(),
            Statement::Nested(nested) => self.nested(nested),
        }
    }

    fn raise(&self, Message(name, payload): Message, raised: Raised) -> String {
        let variant = self.construct(name, &payload.to_string());
        match (raised, name) {
            (Raised::Constant, Name::Event(event)) => format!("raise!({});", self.usual(event)),
            (Raised::Value, _) => {
                format!("let event = {}::{variant}; raise!(event);", self.event_type())
            }
            _ => format!("raise!({variant});"),
        }
    }

    fn nested(&self, Nested { wrapper, times, block }: &Nested) -> String {
        const RESULT: &str = "Result<(), Fault>";
        let inner = self.statements(block);
        match wrapper {
            Wrapper::Fragment => fragment("block", &self.block(block)) + ";",
            Wrapper::Loop => format!("for _ in 0..{times} {{ {inner} }}"),
            Wrapper::Cfg => {
                let predicate = if *times == 0 { "any()" } else { "all()" };
                match block[..] {
                    [Statement::Raise(_, Raised::Variant, None)] => {
                        format!("#[cfg({predicate})] {inner}")
                    }
                    _ => format!("#[cfg({predicate})] {{ {inner} }};"),
                }
            }
            Wrapper::Macro => format!("repeat! {{ {times}; {inner} }}"),
            Wrapper::StandardName => format!("my::vec![{times}; {inner}];"),
            Wrapper::StandardMacro => format!("assert!({{ {inner} true }});"),
            Wrapper::LocalMacro(site) => join((0..*times).map(|_| format!("local{site}!();")), " "),
            Wrapper::Closure => format!("(0..{times}).for_each(|_| {{ {inner} }});"),
            Wrapper::TryClosure => format!("let _ = (|| -> {RESULT} {{ {inner} Ok(()) }})();"),
            Wrapper::Async if block.iter().any(Statement::awaits) => {
                format!("let _: {RESULT} = async {{ {inner} Ok(()) }}.await;")
            }
            Wrapper::Async => {
                format!("let _: {RESULT} = Fuse::default().drive(async {{ {inner} Ok(()) }});")
            }
            Wrapper::Function(site) => format!(
                "fn inner{site}(w: &mut World) -> {RESULT} {{ {inner} Ok(()) }} let _ = inner{site}(w);"
            ),
        }
    }
}

fn maybe_return(site: u32, returned: Returned, disguise: Disguise) -> String {
    let value = |separator| match returned {
        Returned::Nothing => String::new(),
        Returned::Ok => format!("{separator}Ok(())"),
    };
    match disguise {
        Disguise::None => format!("if w.test({site}) {{ return{}; }}", value(" ")),
        Disguise::Macro => format!("ensure!(!w.test({site}){});", value(", ")),
        Disguise::StandardName => format!("my::assert!(!w.test({site}){});", value(", ")),
    }
}

fn inert(statement: Inert) -> &'static str {
    match statement {
        Inert::Assert => "assert!(matches!(ONE, 1 | 2));",
        Inert::Format => "let _ = format!(\"{ONE} {:?}\", TWO);",
        Inert::Closure => "let _ = (|n: Option<u32>| -> Option<u32> { return Some(n?); })(None);",
        Inert::Async => "Fuse::default().drive(async { return; });",
        Inert::Function => "{ fn nothing() { return; } nothing(); }",
    }
}
