//! Variables and their scopes.

use rustc_hash::FxHashMap;

use super::convert::width;
use super::places::Location;
use super::records::{Ty, type_by_suffix};
use super::{Located, Lowerer};
use crate::index::{SymbolId, SymbolKind};
use crate::syntax::ast::{Declaration, Name, Reach, StatementKind, Word};

pub(super) struct Variable {
    pub name: Name,
    pub ty: Ty,
    pub location: Location,
    pub symbol: SymbolId,
    pub function: Option<usize>,
    /// False if it came into being by being used.
    pub declared: bool,
    pub reads: u32,
    pub writes: u32,
    /// How often it is read only to work out its own next value.
    pub own_reads: u32,
}

#[derive(Default)]
pub(super) struct Variables {
    pub list: Vec<Variable>,
    pub globals: FxHashMap<Word, usize>,
    /// Those of the current function, or of the main program.
    pub scope: FxHashMap<Word, usize>,
    pub counted: super::characters::Counted,
}

impl Variables {
    pub fn begin_scope(&mut self) {
        self.scope = FxHashMap::default();
    }

    pub fn find(&self, word: Word) -> Option<usize> {
        self.scope.get(&word).or_else(|| self.globals.get(&word)).copied()
    }

    pub fn checkpoint(&self) -> usize {
        self.list.len()
    }

    pub fn roll_back(&mut self, count: usize) {
        self.list.truncate(count);
        self.scope.retain(|_, variable| *variable < count);
    }
}

impl Lowerer<'_> {
    /// `global` holds for the whole program, wherever it stands.
    pub fn declare_globals(&mut self, statements: &[Located]) {
        let declarations = || {
            statements.iter().flat_map(|&(function, statement)| match &statement.kind {
                StatementKind::Declare(reach, list) => {
                    list.iter().map(|one| (function, *reach, one)).collect()
                }
                _ => Vec::new(),
            })
        };
        // Programs often say `global x` in one place and `x as float` in another.
        let mut typed = FxHashMap::default();
        for (function, reach, declaration) in declarations() {
            if declaration.sizes.is_none()
                && declaration.kind.is_some()
                && (function.is_none() || reach == Reach::Global)
            {
                typed.entry(declaration.name.word).or_insert(declaration);
            }
        }
        for (_, reach, declaration) in declarations() {
            let name = declaration.name;
            if reach == Reach::Global
                && declaration.sizes.is_none()
                && !self.variables.globals.contains_key(&name.word)
            {
                let ty = self.declared_type(typed.get(&name.word).unwrap_or(&declaration));
                let variable = self.make_variable(name, ty, SymbolKind::Global, true);
                self.variables.globals.insert(name.word, variable);
            }
        }
    }

    fn make_variable(&mut self, name: Name, ty: Ty, kind: SymbolKind, declared: bool) -> usize {
        let location = if self.function.is_some_and(|function| !self.functions.list[function].is_huge) {
            let first = self.code.routine.locals.len() as u32;
            self.code
                .routine
                .locals
                .extend(self.records.leaves(ty).into_iter().map(|(_, basic)| width(basic)));
            Location::Local(first)
        } else {
            Location::Cell(self.statics.reserve(self.records.size(ty).into()))
        };
        self.check_room(name.span);
        let owner = self.function.map(|function| self.functions.list[function].symbol);
        let symbol = self.index.define(kind, name.span, self.type_text(ty).to_owned(), owner);
        let function = self.function;
        self.variables.list.push(Variable {
            name,
            ty,
            location,
            symbol,
            function,
            declared,
            reads: 0,
            writes: 0,
            own_reads: 0,
        });
        self.variables.list.len() - 1
    }

    pub fn make_local(&mut self, name: Name, ty: Ty, declared: bool) -> usize {
        let variable = self.make_variable(name, ty, SymbolKind::Variable, declared);
        self.variables.scope.insert(name.word, variable);
        variable
    }

    /// The variable of that name, which comes into being if it is new.
    pub fn variable(&mut self, name: Name) -> usize {
        let Some(variable) = self.variables.find(name.word) else {
            return self.make_local(name, Ty::Basic(type_by_suffix(self.text(name.word))), false);
        };
        self.index.refer(name.span, self.variables.list[variable].symbol);
        variable
    }

    pub fn declare_variable(&mut self, reach: Reach, declaration: &Declaration) -> usize {
        let (name, ty) = (declaration.name, self.declared_type(declaration));
        let existing = match reach {
            Reach::Global => self.variables.globals.get(&name.word).copied(),
            _ if self.function.is_some() => self.variables.scope.get(&name.word).copied(),
            _ => self.variables.find(name.word),
        };
        let Some(variable) = existing else { return self.make_local(name, ty, true) };
        let earlier = &self.variables.list[variable];
        self.index.refer(name.span, earlier.symbol);
        if declaration.kind.is_some() && earlier.ty != ty {
            let message =
                format!("`{}` already has the type {}", self.written(name), self.type_text(earlier.ty));
            let error = self.diagnostics.error(name.span, message);
            if earlier.declared {
                error.see(earlier.name.span, "declared here");
            } else {
                error
                    .see(earlier.name.span, "first used here")
                    .help("move the declaration above the first use");
            }
        }
        variable
    }
}
