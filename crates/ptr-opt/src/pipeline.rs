//! The text of `--pass-pipeline`.

use pliron_ptr::pass::Pass;

/// What MLIR nests passes in. Here they only group, since each pass says what it works on.
const ANCHORS: [&str; 4] = ["builtin.module", "func.func", "llvm.func", "any"];

/// The passes of a list such as `builtin.module(a, func.func(b))` or `a,b`, in order.
pub(crate) fn parse(text: &str, known: &[Pass]) -> Result<Vec<Pass>, String> {
    let (mut passes, mut depth, mut after_group) = (Vec::new(), 0usize, false);
    for piece in text.split_inclusive(['(', ')', ',']) {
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

fn find(name: &str, known: &[Pass]) -> Result<Pass, String> {
    let name = name.strip_suffix("{}").unwrap_or(name);
    known.iter().find(|pass| pass.name == name).copied().ok_or_else(|| match name.split_once('{') {
        Some((name, _)) => format!("the pass `{name}` is given options, which no pass has"),
        None => format!("unknown pass `{name}`; `--list-passes` has them all"),
    })
}
