//! The text of `--pass-pipeline`.

use pliron_ptr::pass::{Configured, Pass, split_options};

/// What MLIR nests passes in. Here they only group, since each pass says what it works on.
const ANCHORS: [&str; 6] =
    ["builtin.module", "gpu.module", "func.func", "gpu.func", "llvm.func", "any"];

/// The passes of a list such as `builtin.module(a, func.func(b{x=1}))` or `a,b`, in order.
pub(crate) fn parse(text: &str, known: &[Pass]) -> Result<Vec<Configured>, String> {
    let (mut passes, mut depth, mut after_group) = (Vec::new(), 0usize, false);
    let pieces = split_options(text, |c| "(),".contains(c));
    for piece in pieces.map_err(|problem| problem.message().to_owned())? {
        let name = piece.trim_end_matches(['(', ')', ',']).trim();
        if after_group && !name.is_empty() {
            return Err(format!("the pipeline lacks a `,` before `{name}`"));
        }
        if piece.ends_with('(') {
            if !ANCHORS.contains(&name) {
                let anchors = ANCHORS.join(", ");
                return Err(format!("passes cannot be nested in `{name}`, only in {anchors}"));
            }
            depth += 1;
        } else if !name.is_empty() {
            passes.push(find(name, known)?);
        }
        after_group = piece.ends_with(')');
        depth = depth.checked_sub(after_group.into()).ok_or("the pipeline has a `)` too many")?;
    }
    if depth == 0 { Ok(passes) } else { Err("the pipeline lacks a `)`".to_owned()) }
}

fn find(text: &str, known: &[Pass]) -> Result<Configured, String> {
    let (name, options) =
        text.strip_suffix('}').and_then(|text| text.split_once('{')).unwrap_or((text, ""));
    let pass = known.iter().find(|pass| pass.name == name.trim_end());
    configure(
        *pass.ok_or_else(|| format!("unknown pass `{name}`; `--list-passes` has them all"))?,
        options,
    )
}

pub(crate) fn configure(pass: Pass, options: &str) -> Result<Configured, String> {
    Configured::parse(pass, options).map_err(|problem| problem.message().to_owned())
}
