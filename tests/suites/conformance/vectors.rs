//! The `vector` ops.
//!
//! A model sees one lane at a time, so an op that moves lanes gets a vector of scalar inputs.

use super::arithmetic::model_of;
use super::cell::{Cell, cell};
use super::memory::Space;
use super::types::{Lane, Type, ty, types};

const LANES: &str = "i1 i7 i16 i32 i64 i128 index f16 bf16 f32 f64 !global";
const STORED: &str = "1xi32 3xi1 3xi16 3xi24 3xf32 4xf16 4xf32 2xindex 5xi8 5xf64";

/// Each kind of reduction, with the op that it applies.
const ON_INTEGERS: &str =
    "add addi mul muli minui minui minsi minsi maxui maxui maxsi maxsi and andi or ori xor xori";
const ON_FLOATS: &str =
    "add addf mul mulf minnumf minnumf maxnumf maxnumf minimumf minimumf maximumf maximumf";

fn vector(lane: Type, lanes: usize) -> Type {
    Type { lanes: Some(lanes), ..lane }
}

/// A few values of a type, so that several inputs make few cases.
fn some(t: Type, skipped: usize) -> impl Iterator<Item = u128> {
    t.element.edges().into_iter().cycle().skip(skipped).step_by(3).take(3)
}

fn moves(s: Type) -> Vec<Cell> {
    let [one, two, three, five] = [1, 2, 3, 5].map(|lanes| vector(s, lanes));
    let (index, whole) = (ty("index"), format!("%v = vector.from_elements %a, %b, %c : {three}"));
    let start = |op: &str, ops: String| {
        (0..3).fold(cell(op, s, format!("{whole}\n{ops}")), |cell, at| {
            cell.takes_among(s, some(s, at))
        })
    };
    let broadcast = format!(
        "%r0 = vector.broadcast %a : {s} to {five}
         %only = vector.broadcast %b : {s} to {one}
         %r1 = vector.broadcast %only : {one} to {five}"
    );
    let extract = format!(
        "%r0 = vector.extract %v[1] : {s} from {three}
         %r1 = vector.extract %v[%d] : {s} from {three}
         %r2, %r3, %r4 = vector.to_elements %v : {three}"
    );
    let insert = format!(
        "%r0 = vector.insert %a, %v [2] : {s} into {three}
         %r1 = vector.insert %b, %v [%d] : {s} into {three}"
    );
    let shuffle = format!(
        "%w = vector.from_elements %c, %a : {two}
         %r0 = vector.shuffle %v, %w [4, 1, 3, 0, 1] : {three}, {two}"
    );
    vec![
        start("vector.broadcast", broadcast)
            .gives(&[five, five])
            .model(|x| Some([x[0].bits, x[1].bits])),
        start("vector.extract", extract)
            .takes_among(index, 0..3)
            .gives(&[s; 5])
            .model(|x| Some([1, x[3].bits as usize, 0, 1, 2].map(|at| x[at].bits))),
        start("vector.insert", insert).takes_among(index, 0..3).gives(&[three; 2]).model_by_lane(
            |lane, x| {
                Some(
                    [lane % 2, if lane as u128 == x[3].bits { 1 } else { lane }]
                        .map(|at| x[at].bits),
                )
            },
        ),
        start("vector.shuffle", shuffle)
            .gives(&[five])
            .model_by_lane(|lane, x| Some([x[[0, 1, 2, 0, 1][lane]].bits])),
    ]
}

fn reduction(s: Type) -> Cell {
    let words =
        Vec::from_iter(if s.element.is_float() { ON_FLOATS } else { ON_INTEGERS }.split(' '));
    let (kinds, t) = (words.as_chunks::<2>().0, vector(s, 3));
    let mut ops = format!("%v = vector.from_elements %a, %b, %c : {t}\n");
    for (at, [kind, _]) in kinds.iter().enumerate() {
        ops += &format!("%r{} = vector.reduction <{kind}>, %v : {t} into {s}\n", 2 * at);
        ops += &format!("%r{} = vector.reduction <{kind}>, %v, %d : {t} into {s}\n", 2 * at + 1);
    }
    let cell =
        (1..5).fold(cell("vector.reduction", s, ops), |cell, at| cell.takes_among(s, some(s, at)));
    cell.gives(&vec![s; 2 * kinds.len()]).model(|x| {
        let reduce = |op: &str, first: Lane, rest: &[Lane]| {
            let step = |total: Lane, &lane: &Lane| {
                let bits = model_of(&format!("arith.{op}"))(total, lane)? & s.element.mask();
                Some(Lane { bits, ..total })
            };
            rest.iter().try_fold(first, step).map(|total| total.bits)
        };
        let both = |[_, op]: &[&str; 2]| [reduce(op, x[0], &x[1..3]), reduce(op, x[3], &x[..3])];
        kinds.iter().flat_map(both).collect::<Option<Vec<_>>>()
    })
}

/// Stores `%a` by `memref.store`s from element 1 on, and gives `ops` the memref `%m`. Afterwards
/// those elements are `%r0`, and the one after them, which was `%a`'s first lane, is in `%r2`.
fn around(t: Type, ops: &str) -> String {
    let (s, lanes) = (t.element, t.count());
    let mut text = String::new();
    for at in 0..=lanes {
        text += &format!(
            "%at{at} = arith.constant {} : index
             %in{at} = vector.extract %a[{}] : {s} from {t}
             memref.store %in{at}, %m[%at{at}] : !m\n",
            at + 1,
            at % lanes
        );
    }
    text += ops;
    for at in 0..lanes {
        text += &format!("\n%out{at} = memref.load %m[%at{at}] : !m");
    }
    let loaded = Vec::from_iter((0..lanes).map(|at| format!("%out{at}"))).join(", ");
    format!(
        "{text}\n%r0 = vector.from_elements {loaded} : {t}\n%r2 = memref.load %m[%at{lanes}] : !m"
    )
}

fn accesses(t: Type, space: Space) -> [Cell; 3] {
    let (flags, lanes, s) = (t.flags(), t.count(), Type { lanes: None, ..t });
    let steps = t.of(ty("i16").element);
    let plain = format!("%r1 = vector.load %m[%c1] : !m, {t}\nvector.store %b, %m[%c1] : !m, {t}");
    let masked = format!(
        "%r1 = vector.maskedload %m[%c1], %d, %b : !m, {flags}, {t} into {t}
         vector.maskedstore %m[%c1], %c, %b : !m, {flags}, {t}"
    );
    // From element 3, so that some steps are negative.
    let scattered = format!(
        "%steps = arith.constant dense<{:?}> : {steps}
         %r1 = vector.gather %m[%c3] [%steps], %d, %b : !m, {steps}, {flags}, {t} into {t}
         vector.scatter %m[%c3] [%steps], %c, %b : !m, {steps}, {flags}, {t}",
        Vec::from_iter(-2..lanes as i32 - 2)
    );
    let rows = [
        ("vector.load, vector.store", plain),
        ("vector.maskedload, vector.maskedstore", masked),
        ("vector.gather, vector.scatter", scattered),
    ];
    rows.map(|(op, ops)| {
        let cell = space.cell(op, t, (lanes + 3, s), &around(t, &ops));
        cell.takes(&[t, t, flags, flags]).gives(&[t, t, s]).model(|x| {
            let [stores, loads] = [x[2], x[3]].map(|flag| flag.is_set() || !ops.contains("%d"));
            Some([x[usize::from(stores)].bits, x[usize::from(!loads)].bits, x[0].bits])
        })
    })
}

/// Masked accesses and gathers go by the last stride, also of a view that has an offset.
fn strided(space: Space) -> Cell {
    let (t, view) = (ty("2xi32"), "memref<2x2xi32, strided<[1, 3], offset: 1>, #s>");
    let ops = format!(
        "%view = memref.reinterpret_cast %m to offset: [1], sizes: [2, 2], strides: [1, 3] : !m to {view}
         %all = vector.constant_mask [2] : vector<2xi1>
         %steps = vector.step : vector<2xindex>
         vector.maskedstore %view[%c1, %c0], %all, %a : {view}, vector<2xi1>, {t}
         %r0 = vector.gather %view[%c1, %c0] [%steps], %all, %b : {view}, vector<2xindex>, vector<2xi1>, {t} into {t}
         %apart = arith.constant dense<[0, 3]> : {t}
         %r1 = vector.gather %m[%c2] [%apart], %all, %b : !m, {t}, vector<2xi1>, {t} into {t}"
    );
    let cell = space.cell("strided vector.maskedstore, vector.gather", t, (6, t.element), &ops);
    cell.takes(&[t, t]).gives(&[t, t]).model(|x| Some([x[0].bits; 2]))
}

pub(super) fn cells() -> Vec<Cell> {
    let mut cells = Vec::from_iter(types(LANES).flat_map(moves));
    cells.extend(types(LANES).filter(|&s| s != ty("!global")).map(reduction));
    for t in types(STORED) {
        let spaces = if t == ty("3xf32") { &Space::ALL[..] } else { &[Space::Global] };
        cells.extend(spaces.iter().flat_map(|&space| accesses(t, space)));
    }
    cells.extend(Space::OWN.map(strided));

    let (t, index) = (ty("5xf32"), ty("index"));
    let fma = cell("vector.fma", t, format!("%r0 = vector.fma %a, %b, %c : {t}"));
    let numbers = || [1.5f32, -3.0, 0.25].map(|number| u128::from(number.to_bits()));
    let fma = fma.takes_among(t, numbers()).takes_among(t, numbers()).takes_among(t, numbers());
    cells.push(fma.gives(&[t]).model(|x| {
        let [a, b, c] = [0, 1, 2].map(|at| f32::from_bits(x[at].bits as u32));
        Some([u128::from(a.mul_add(b, c).to_bits())])
    }));
    let ops = "%r0 = vector.create_mask %a : vector<5xi1>
               %r1 = vector.constant_mask [2] : vector<5xi1>
               %r2 = vector.step : vector<5xindex>";
    let masks = cell("vector.create_mask, vector.constant_mask, vector.step", t.flags(), ops);
    let counts = (0..5).flat_map(|_| index.element.edges());
    let masks = masks.takes_among(index, counts).gives(&[t.flags(), t.flags(), vector(index, 5)]);
    cells.push(masks.model_by_lane(|lane, x| {
        Some([((lane as i128) < x[0].signed()).into(), (lane < 2).into(), lane as u128])
    }));
    cells
}
