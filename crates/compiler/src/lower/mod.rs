//! The syntax tree to the typed form. Names are resolved and types checked on the way.

mod arithmetic;
mod arrays;
mod builder;
mod calls;
mod characters;
mod control;
mod convert;
mod expressions;
mod functions;
mod helpers;
mod inlined;
mod lints;
mod lists;
mod maths;
mod places;
mod pointers;
mod records;
mod select;
mod statements;
mod string_operators;
mod strings;
mod unknown;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};
use sombre_abi::{Kind, Service};

use self::arrays::Arrays;
use self::builder::Builder;
use self::control::Labels;
use self::functions::Functions;
pub(crate) use self::helpers::HELPERS;
use self::records::Records;
use self::variables::Variables;
use crate::diagnostic::Diagnostics;
use crate::index::Index;
use crate::ir::{self, BlockId, Call, Callee, Exit, Expr, Routine, Site, SiteId, Stmt, Width};
use crate::statics::Statics;
use crate::syntax::ast::{self, Name, Word};
use crate::syntax::token::Words;
use crate::{Commands, Sources, Span};

struct Lowerer<'a> {
    words: &'a Words,
    sources: &'a Sources,
    commands: &'a Commands,
    diagnostics: &'a mut Diagnostics,
    index: &'a mut Index,

    records: Records,
    variables: Variables,
    arrays: Arrays,
    functions: Functions,
    labels: Labels,
    /// Unknown and unavailable commands, which are each reported once.
    reported: FxHashSet<String>,

    routines: Vec<Routine>,
    sites: Vec<Site>,
    statics: Statics,
    is_out_of_room: bool,

    code: Builder,
    /// The function that is being lowered; `None` in the main program.
    function: Option<usize>,
    /// The statement that is being lowered; `None` in the compiler's own routines.
    statement: Option<Span>,
    /// Whether the statement calls a user's function, which may change anything that has been read.
    calls_function: bool,
    /// Whether `not` gives 1 or 0, as in a condition that the original would refuse.
    logical_not: bool,
    /// Where `exit` leads, innermost last.
    loop_ends: Vec<BlockId>,
    /// How many uses of a pointer have been lowered.
    pointer_uses: u32,
}

pub(crate) fn lower(
    program: &ast::Program,
    words: &Words,
    sources: &Sources,
    commands: &Commands,
    diagnostics: &mut Diagnostics,
    index: &mut Index,
) -> ir::Program {
    let mut lowerer = Lowerer {
        words,
        sources,
        commands,
        diagnostics,
        index,
        records: Records::default(),
        variables: Variables::default(),
        arrays: Arrays::default(),
        functions: Functions::default(),
        labels: Labels::default(),
        reported: FxHashSet::default(),
        routines: Vec::new(),
        sites: Vec::new(),
        statics: Statics::default(),
        is_out_of_room: false,
        code: Builder::new(),
        function: None,
        statement: None,
        calls_function: false,
        logical_not: false,
        loop_ends: Vec::new(),
        pointer_uses: 0,
    };
    lowerer.write_helpers();
    let statements = all_statements(program);
    lowerer.variables.counted = characters::counted_variables(&statements, &program.functions);
    lowerer.declare_records(&program.types);
    lowerer.declare_functions(&program.functions);
    lowerer.declare_globals(&statements);
    lowerer.declare_arrays(&statements);
    lowerer.declare_labels_and_data(&statements);
    lowerer.infer_results(&program.functions);
    for (number, function) in program.functions.iter().enumerate() {
        lowerer.function_body(number, function);
    }
    lowerer.main_program(&program.main)
}

/// A statement, and the number of the function that it stands in.
type Located<'a> = (Option<usize>, &'a ast::Statement);

/// Every statement of the program, in the order of the source.
fn all_statements(program: &ast::Program) -> Vec<Located<'_>> {
    let mut all = Vec::new();
    let mut functions: FxHashMap<_, _> = program
        .functions
        .iter()
        .enumerate()
        .map(|(number, function)| (function.extent, (number, function)))
        .collect();
    ast::walk(&program.main, &mut |statement| match functions.remove(&statement.span) {
        Some((number, function)) => ast::walk(&function.body, &mut |inner| all.push((Some(number), inner))),
        None => all.push((None, statement)),
    });
    all
}

impl<'a> Lowerer<'a> {
    fn main_program(mut self, statements: &[ast::Statement]) -> ir::Program {
        self.begin_routine(None);
        self.statements(statements);
        self.warn_of_traps();
        self.describe_types_if_asked();
        self.check_room(Span::default());
        let start = self.reserve_routine();
        let entries = std::iter::once((0, start)).chain(self.labels.entries()).collect();
        let mut unsplit = self.functions.huge_bodies;
        unsplit.push(ir::Unsplit { code: self.code.finish(Exit::Return(None)), entries });
        ir::Program {
            unsplit,
            fixed_arrays: self.arrays.fixed(),
            routines: self.routines,
            start,
            sites: self.sites,
            statics: self.statics,
        }
    }

    /// To be called after setting memory aside for what stands at `span`. Only the first to find none is reported.
    fn check_room(&mut self, span: Span) {
        if self.statics.overflows() && !std::mem::replace(&mut self.is_out_of_room, true) {
            let limit = sombre_abi::layout::PROGRAM_END >> 20;
            self.diagnostics
                .error(span, format!("here variables, strings and data pass the limit of {limit} MiB"));
        }
    }

    fn begin_routine(&mut self, function: Option<usize>) {
        (self.code, self.function) = (Builder::new(), function);
        self.variables.begin_scope();
    }

    fn reserve_routine(&mut self) -> ir::RoutineId {
        self.routines.push(Routine::default());
        self.routines.len() - 1
    }

    /// Runs `lower` for what it tells of types and constants, and keeps none of its code or messages.
    fn probe<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (diagnostics, index) = (std::mem::take(self.diagnostics), self.index.checkpoint());
        let (reported, variables) = (std::mem::take(&mut self.reported), self.variables.checkpoint());
        let is_out_of_room = self.is_out_of_room;
        let found = lower(self);
        self.is_out_of_room = is_out_of_room;
        (*self.diagnostics, self.reported) = (diagnostics, reported);
        self.index.roll_back(index);
        self.variables.roll_back(variables);
        found
    }

    fn text(&self, word: Word) -> &'a str {
        self.words.text(word)
    }

    /// A name in the letter case that the user gave it.
    fn written(&self, name: Name) -> &'a str {
        let source = self.sources.text(name.span);
        if source.len() == self.text(name.word).len() { source } else { self.text(name.word) }
    }

    fn site(&mut self) -> Option<SiteId> {
        let span = self.statement?;
        if self.sites.last().is_none_or(|last| last.span != span) {
            self.sites.push(Site { span, caller: None });
        }
        Some(self.sites.len() as SiteId - 1)
    }

    /// Calls a routine or a command. The result is 0 if there is none.
    fn emit_call(
        &mut self,
        callee: Callee,
        arguments: Vec<(Expr, Width, Option<u32>)>,
        result: Option<Width>,
    ) -> Expr {
        let (result, site) = (result.map(|width| self.code.temporary(width)), self.site());
        self.code.emit(Stmt::Call(Call { callee, arguments, result, site }));
        result.map_or(Expr::I32(0), Expr::Local)
    }

    /// Calls a service or an inlined command, with arguments that already have its parameters' types.
    /// Of cells, those change only an array's.
    fn call_command(&mut self, number: usize, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        let signature = &self.commands.signatures[number];
        let widths = signature.parameters.iter().map(|parameter| convert::argument_width(parameter.kind));
        let arguments =
            arguments.into_iter().zip(widths).map(|(argument, width)| (argument, width, None)).collect();
        let mutates =
            signature.mutates && signature.parameters.iter().any(|parameter| parameter.kind == Kind::Array);
        self.emit_call(Callee::Command { number, mutates }, arguments, signature.returns.map(convert::width))
    }

    fn call_service(&mut self, service: Service, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        self.call_command(self.commands.service(service), arguments)
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = self.code.begin_nested();
        write(self);
        self.code.end_nested(outer)
    }

    fn either(
        &mut self,
        condition: Expr,
        rare: bool,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        match condition {
            Expr::I32(0) => otherwise(self),
            Expr::I32(_) => then(self),
            condition => {
                let (then, otherwise) = (self.nested(then), self.nested(otherwise));
                self.code.emit(Stmt::If { condition, then, otherwise, rare });
            }
        }
    }

    fn rarely(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        self.either(condition, true, then, |_| {});
    }

    /// `usual`, unless the case is `rare` and `exception` must give the value.
    fn usually(
        &mut self,
        usual: Expr,
        width: Width,
        rare: Expr,
        exception: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let result = self.code.temporary(width);
        self.code.emit(Stmt::Set(result, usual));
        self.rarely(rare, |this| {
            let value = exception(this);
            this.code.emit(Stmt::Set(result, value));
        });
        Expr::Local(result)
    }

    /// If the condition holds, `report` calls the runtime with something that it is sure to refuse.
    fn fail_if(&mut self, condition: Expr, report: impl FnOnce(&mut Self) -> Expr) {
        self.rarely(condition, |this| {
            report(this);
            this.code.emit(Stmt::Unreachable);
        });
    }
}
