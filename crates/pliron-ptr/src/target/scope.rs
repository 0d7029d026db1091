//! Synchronization scopes.

use super::Target;
use crate::prelude::*;

/// The threads that an atomic operation or fence orders memory among, from the fewest to all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// `"thread"`
    Thread,
    /// `"subgroup"`
    Subgroup,
    /// `"workgroup"`
    Workgroup,
    /// `"cluster"`
    Cluster,
    /// `"device"`
    Device,
    /// `"system"`, which is also meant when no scope is named.
    System,
}

/// Each scope with its portable name, then the vendors' words for it.
const WORDS: [(Scope, &[&str]); 6] = [
    (Scope::Thread, &["thread", "singlethread"]),
    (Scope::Subgroup, &["subgroup", "wavefront", "warp"]),
    (Scope::Workgroup, &["workgroup", "block", "cta"]),
    (Scope::Cluster, &["cluster"]),
    (Scope::Device, &["device", "agent", "gpu"]),
    (Scope::System, &["system", "one-as", "sys"]),
];

impl Scope {
    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        WORDS.iter().map(|row| row.0)
    }

    /// Its portable name.
    pub fn name(self) -> &'static str {
        WORDS[self as usize].1[0]
    }

    /// The scope with this portable name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|scope| scope.name() == name)
    }

    /// The scope that some vendor calls `name`.
    pub(crate) fn meant_by(name: &str) -> Option<Self> {
        let name = name.trim_end_matches("-one-as");
        WORDS.iter().find(|(_, known)| known.contains(&name)).map(|row| row.0)
    }
}

impl Target {
    /// The target's word for a scope; none means the system. Where the target lacks the scope, the
    /// next wider one serves, which orders no less.
    pub fn scope_word(&self, scope: Scope) -> Option<&'static str> {
        match scope {
            Scope::Thread if self.scopes.is_empty() => Some("singlethread"),
            // Whoever gives the module a target later may know the name.
            _ if self.triple().is_none() && scope != Scope::System => Some(scope.name()),
            _ => {
                self.scopes.iter().filter(|(known, _)| *known >= scope).min().map(|&(_, word)| word)
            }
        }
    }

    /// The scope that one of the target's own words stands for.
    pub fn scope_of_word(&self, word: &str) -> Option<Scope> {
        let own = self.scopes.iter().find(|&&(_, own)| own == word).map(|&(scope, _)| scope);
        own.or((word == "singlethread").then_some(Scope::Thread))
    }

    /// Checks that `name` is one of the target's own words for a scope.
    pub fn check_scope(&self, name: &str) -> Result<()> {
        let words = || self.scopes.iter().map(|&(_, word)| word);
        if name.is_empty()
            || self.scopes.is_empty()
            || words().chain(self.other_scopes.iter().copied()).any(|word| word == name)
        {
            return Ok(());
        }
        let known: Vec<_> = words().map(|word| format!("\"{word}\"")).collect();
        let known = known.join(", ");
        let help = match Scope::meant_by(name).and_then(|scope| self.scope_word(scope)) {
            Some(word) => format!("its word for that scope is \"{word}\", among {known}"),
            None => format!("its scopes are {known}, and the whole system without `syncscope`"),
        };
        let error = error!("has the sync scope {name:?}, which {self} does not know");
        Err(error.with_help(help).of_kind(ErrorKind::Scope(name.to_owned())))
    }
}
