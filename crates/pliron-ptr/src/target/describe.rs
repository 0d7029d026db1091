//! A target's table, for people.

use core::fmt::Write;

use super::{Atomics, Memory, Null, Scope, Sharing, SpaceInfo, Target};
use crate::prelude::*;
use crate::space::AddressSpace;

const COLUMNS: [&str; 12] = [
    "Space", "Name", "Bits", "Index", "Null", "Memory", "Atomics", "Seen by", "Within", "OpenCL",
    "DWARF", "SPIR-V",
];

fn or_dash(value: Option<impl ToString>) -> String {
    value
        .map(|value| value.to_string())
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "-".to_owned())
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Target {
    /// All that is known of the target, as Markdown.
    pub fn describe(&self) -> String {
        let layout = self.layout();
        let portable =
            self.portable.iter().map(|(space, number)| format!("{} {number}", space.name()));
        let scopes = Scope::all().map(|scope| {
            format!(
                "{} {}",
                scope.name(),
                self.scope_word(scope).map_or("(system)".to_owned(), |word| format!("`{word}`"))
            )
        });
        let facts = [
            ("Layout", format!("`{layout}`")),
            ("`index`", format!("{} bits", self.index_width())),
            ("Spaces", format!("generic {}, {}", or_dash(self.generic), listed(portable))),
            (
                "Defaults",
                format!(
                    "stack {}, globals {}, functions {}",
                    layout.alloca_space(),
                    layout.global_space(),
                    layout.program_space()
                ),
            ),
            ("Casts", self.casts()),
            ("Scopes", listed(scopes.take(Scope::System as usize))),
            (
                "Atomics",
                self.widest_atomic
                    .map_or("any width".to_owned(), |bits| format!("up to {bits} bits")),
            ),
            ("Kernels", format!("`{}`", self.kernel_convention.unwrap_or("ccc"))),
        ];
        let mut text = format!("### {self}\n\n");
        for (name, fact) in facts {
            let _ = writeln!(text, "- {name}: {fact}");
        }
        text.push('\n');
        let mut numbers: Vec<_> = self
            .spaces
            .iter()
            .map(|info| info.number)
            .chain(layout.names().map(|(number, _)| number))
            .chain([AddressSpace::DEFAULT])
            .collect();
        numbers.sort();
        numbers.dedup();
        let mut rows = vec![COLUMNS.map(str::to_owned)];
        rows.extend(numbers.into_iter().map(|number| self.row(number)));
        let widths: [usize; 12] = core::array::from_fn(|column| {
            rows.iter().map(|row| row[column].len()).max().unwrap_or(0)
        });
        rows.insert(1, widths.map(|width| "-".repeat(width)));
        for row in rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
            let _ = writeln!(text, "| {} |", cells.collect::<Vec<_>>().join(" | "));
        }
        text
    }

    fn casts(&self) -> String {
        let apart = self.spaces.iter().filter(|info| info.is_apart);
        let apart = listed(apart.map(|info| info.number.to_string()));
        match (self.casts_freely, apart.is_empty()) {
            (false, _) => "between a space and those it is within".to_owned(),
            (true, true) => "between any spaces".to_owned(),
            (true, false) => {
                format!("between any spaces, but only `llvm.addrspacecast` to or from {apart}")
            }
        }
    }

    fn row(&self, number: AddressSpace) -> [String; 12] {
        let info = self.space(number).copied().unwrap_or(SpaceInfo::new(number.into(), ""));
        let pointer = self.layout().pointer(number);
        let null = match info.null {
            Null::Zero => "0",
            Null::AllOnes => "-1",
            Null::FromGeneric => "cast",
        };
        let memory = match info.memory {
            Memory::Writable => "writable",
            Memory::ReadOnly => "read-only",
            Memory::AtomicOnly => "atomics only",
            Memory::ByName => "by name",
            Memory::Handle => "handle",
        };
        let atomics = match (info.memory, info.atomics) {
            (Memory::Handle, _) | (_, Atomics::None) => "none",
            (Memory::ReadOnly, _) => "loads",
            (_, Atomics::NoCompareExchange) => "no cmpxchg",
            (_, Atomics::All) => "all",
        };
        let sharing = match info.sharing {
            Sharing::Program => "all",
            Sharing::Cluster => "cluster",
            Sharing::Workgroup => "workgroup",
            Sharing::Thread => "thread",
        };
        let within = listed(
            info.within
                .iter()
                .map(u32::to_string)
                .chain(info.casts_to.iter().map(|to| format!("casts to {to}"))),
        );
        [
            number.to_string(),
            or_dash(self.space_name(number)),
            pointer.width.to_string(),
            pointer.index_width.to_string(),
            null.into(),
            memory.into(),
            atomics.into(),
            sharing.into(),
            or_dash(Some(within)),
            or_dash(info.opencl),
            or_dash(info.dwarf),
            or_dash(info.storage_class),
        ]
    }
}
