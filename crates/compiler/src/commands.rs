//! The commands that a program may call, arranged for look-up.

use rustc_hash::FxHashMap;
use sombre_abi::{Inline, Role, Service, Signature};

/// Every command's signatures. A signature's index is the number that compiled code calls it by.
pub struct Commands {
    pub(crate) signatures: Vec<Signature>,
    /// Holds each name, and with no forms each run of words that only begins one.
    forms: FxHashMap<&'static str, Vec<usize>>,
    services: FxHashMap<Service, usize>,
}

impl Commands {
    pub fn new(signatures: Vec<Signature>) -> Self {
        let (mut forms, mut services) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (index, signature) in signatures.iter().enumerate() {
            if let Role::Service(service) = signature.role {
                services.insert(service, index);
                continue;
            }
            forms.entry(signature.name).or_default().push(index);
            for (space, _) in signature.name.match_indices(' ') {
                forms.entry(&signature.name[..space]).or_default();
            }
        }
        Self { signatures, forms, services }
    }

    /// Every name that a program may use, in no order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.forms.iter().filter(|(_, forms)| !forms.is_empty()).map(|(&name, _)| name)
    }

    /// The forms of the command with this name, each with its number.
    pub fn forms(&self, name: &str) -> impl Iterator<Item = (usize, &Signature)> + Clone {
        self.forms.get(name).into_iter().flatten().map(|&index| (index, &self.signatures[index]))
    }

    /// The same words, if they are a command's name or the start of one.
    pub(crate) fn starting_with(&self, words: &str) -> Option<&'static str> {
        self.forms.get_key_value(words).map(|(&name, _)| name)
    }

    pub(crate) fn inlined(&self, inline: Inline) -> usize {
        let number = self.signatures.iter().position(|signature| signature.role == Role::Inlined(inline));
        number.expect("the runtime has each command that is inlined")
    }

    pub(crate) fn service(&self, service: Service) -> usize {
        self.services[&service]
    }
}

/// Whether the form stands in an expression, not as a statement.
pub(crate) fn is_function(signature: &Signature) -> bool {
    signature.returns.is_some() && signature.role != Role::Assigns
}
