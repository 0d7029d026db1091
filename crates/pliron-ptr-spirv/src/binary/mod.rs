//! SPIR-V's binary form.

pub(crate) mod limits;
mod read;
mod write;

pub use read::read;
pub(crate) use write::encode;
pub use write::write;

/// The name of the only set of extended instructions that is covered.
const GLSL: &str = "GLSL.std.450";

/// How deep types, constants, selections and loops nest at most in what is read. Twice this and
/// more still fits the nesting limit of the text.
const DEEPEST: usize = 64;

/// The blocks that block 0 reaches, each after those that dominate it.
///
/// Of a block's successors, the first comes last. A header lists its merge block first and its
/// continue target second, so that each follows the whole of its construct.
fn block_order(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut is_seen = vec![false; successors.len()];
    is_seen[0] = true;
    let (mut stack, mut order) = (vec![(0, successors[0].iter())], Vec::new());
    while let Some((block, rest)) = stack.last_mut() {
        match rest.find(|&&next| !is_seen[next]) {
            Some(&next) => {
                is_seen[next] = true;
                stack.push((next, successors[next].iter()));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
