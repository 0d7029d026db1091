//! The tables, as the manual shows them.

use super::attr::named::{Becomes, Place, ROWS};
use super::{intrinsic, module};

/// Markdown tables of the ops and attributes that only MLIR has, and of what each is in LLVM IR.
#[doc(hidden)]
pub fn mlir_coverage() -> String {
    let mut text = String::from("### Intrinsics\n");
    for table in intrinsic::TABLES {
        text += &format!("\n| `{}` | Calls `{}` |\n|---|---|\n", table.mlir, table.llvm);
        for row in table.rows {
            let names: Vec<_> = row.names().map(|(mlir, _)| format!("`{mlir}`")).collect();
            let renamed = row.names().filter(|(mlir, llvm)| mlir != llvm);
            let mut calls: Vec<_> = renamed.map(|(_, llvm)| format!("`{llvm}`")).collect();
            calls.dedup();
            let calls = if calls.is_empty() { "the same".to_owned() } else { calls.join(", ") };
            text += &format!("| {} | {calls} |\n", names.join(" "));
        }
    }
    text += "\n### Attributes\n\n| Attribute | On | In LLVM IR |\n|---|---|---|\n";
    for row in ROWS {
        let place = match row.place {
            Place::Function => "function",
            Place::FunctionOrCall => "function, call",
            Place::Instruction => "instruction",
            Place::Global => "global",
            Place::Branch => "branch",
        };
        let becomes = match row.becomes {
            Becomes::Attribute(name, _) => format!("the attribute `{name}`"),
            Becomes::Metadata(kind, _) => format!("`!{kind}`"),
            Becomes::Entries => "the attributes that it lists".to_owned(),
            Becomes::Nothing => "nothing, with a warning".to_owned(),
        };
        text += &format!("| `{}` | {place} | {becomes} |\n", row.name);
    }
    for (name, list) in module::STRING_LISTS {
        text += &format!("| `{name}` | module | `!{list}` |\n");
    }
    text
}
