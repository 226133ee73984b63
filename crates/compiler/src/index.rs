//! What each name in a program refers to, for editors.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Constant,
    Type,
    Field,
    Function,
    Label,
    Array,
    Global,
    /// A variable of the main program or of one function.
    Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub(crate) u32);

#[derive(Clone, Debug)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// The name where it is declared or, failing that, first used.
    pub definition: Span,
    /// Its type, its value, or for a function the type that it returns.
    pub detail: String,
    /// The function or type that it belongs to.
    pub owner: Option<SymbolId>,
    /// All of a function or type, from its first line to its last.
    pub extent: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub symbols: Vec<Symbol>,
    /// Every mention of a symbol, its definition included, in order of place. Within a constant's expansion,
    /// names have the place of the constant.
    pub mentions: Vec<(Span, SymbolId)>,
    /// Every call of a command, by the place of its name.
    pub commands: Vec<(Span, &'static str)>,
}

impl Index {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }

    pub(crate) fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.0 as usize]
    }

    pub(crate) fn define(
        &mut self,
        kind: SymbolKind,
        definition: Span,
        detail: String,
        owner: Option<SymbolId>,
    ) -> SymbolId {
        let id = SymbolId(self.symbols.len() as u32);
        self.symbols.push(Symbol { kind, definition, detail, owner, extent: None });
        self.refer(definition, id);
        id
    }

    pub(crate) fn refer(&mut self, span: Span, id: SymbolId) {
        self.mentions.push((span, id));
    }

    pub(crate) fn sort(&mut self) {
        self.mentions.sort_unstable();
        self.mentions.dedup();
        self.commands.sort_unstable();
        self.commands.dedup();
    }

    pub(crate) fn checkpoint(&self) -> [usize; 3] {
        [self.symbols.len(), self.mentions.len(), self.commands.len()]
    }

    pub(crate) fn roll_back(&mut self, [symbols, mentions, commands]: [usize; 3]) {
        self.symbols.truncate(symbols);
        self.mentions.truncate(mentions);
        self.commands.truncate(commands);
    }
}
