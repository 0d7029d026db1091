//! Structs. One with a name can hold a pointer to itself.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use pliron::derive::pliron_type;
use pliron::r#type::Type;
use pliron_ptr_syntax::{quoted_syntax, type_syntax};
use tracel_rspirv::spirv;

use super::decoration::Decoration;
use super::types::{intern, parse_part};
use crate::prelude::*;

/// How many bodies one type spells out as MLIR does, again at each mention. Past this, a struct
/// that the type has spelled out already goes by its name, so the text cannot grow exponentially.
pub(crate) const REPEATED_BODIES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub ty: TypeHandle,
    /// The offset comes first.
    pub decorations: Vec<Decoration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Body {
    pub members: Vec<Member>,
    pub decorations: Vec<Decoration>,
}

impl Body {
    /// Undecorated members.
    pub(crate) fn plain(types: &[TypeHandle]) -> Self {
        let members = types.iter().map(|&ty| Member { ty, decorations: Vec::new() }).collect();
        Self { members, decorations: Vec::new() }
    }
}

/// A struct is identified by its name if it has one, and else by its body.
///
/// What follows a dot in the name only tells it from others, and is no part of the binary form.
#[pliron_type(name = "ptr_spirv.struct", verifier = "succ")]
#[derive(Debug)]
pub(crate) struct StructType {
    name: Option<String>,
    body: OnceLock<Body>,
}

impl PartialEq for StructType {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for StructType {}

impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl StructType {
    fn identity(&self) -> Result<&str, Option<&Body>> {
        self.name().ok_or(self.body())
    }

    pub(crate) fn literal(ctx: &Context, body: Body) -> TypeHandle {
        intern(ctx, Self { name: None, body: body.into() })
    }

    pub(crate) fn named(ctx: &Context, name: &str) -> TypeHandle {
        intern(ctx, Self { name: Some(name.to_owned()), body: OnceLock::new() })
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn body(&self) -> Option<&Body> {
        self.body.get()
    }

    /// Gives a named struct its body, unless it has another.
    pub(crate) fn define(ctx: &Context, named: TypeHandle, body: Body) -> Result<()> {
        let this = ir::downcast::<Self>(ctx, named).expect("only a struct is defined");
        let name = this.name().unwrap_or_default();
        ensure!(
            *this.body.get_or_init(|| body.clone()) == body,
            "the struct `{name}` already has another body"
        );
        Ok(())
    }
}

/// The named structs whose bodies are being read.
#[derive(Default)]
struct Open(Vec<TypeHandle>);

fn parse(p: &mut Parser<'_>) -> Result<TypeHandle> {
    p.expect("<")?;
    if p.at("(") {
        return parse_body(p).map(|body| StructType::literal(p.ctx, body));
    }
    let name = p.word()?;
    let ty = StructType::named(p.ctx, name);
    if p.eat(">") {
        let is_open = p.options.extensions.get_or_default::<Open>().0.contains(&ty);
        ensure!(
            is_open || has_body(p.ctx, ty),
            "the struct `{name}` is used outside its definition, and before it"
        );
        return Ok(ty);
    }
    p.expect(",")?;
    p.options.extensions.get_or_default::<Open>().0.push(ty);
    let body = parse_body(p)?;
    p.options.extensions.get_or_default::<Open>().0.pop();
    StructType::define(p.ctx, ty, body).map(|()| ty)
}

fn has_body(ctx: &Context, ty: TypeHandle) -> bool {
    ir::downcast::<StructType>(ctx, ty).is_none_or(|record| record.body().is_some())
}

fn parse_body(p: &mut Parser<'_>) -> Result<Body> {
    let members = p.list("(", ")", |p| {
        let ty = parse_part(p)?;
        let decorations =
            if p.at("[") { p.list("[", "]", parse_member_decoration)? } else { Vec::new() };
        Ok(Member { ty, decorations })
    })?;
    let decorations = if p.eat(",") { p.separated(Decoration::parse_bare)? } else { Vec::new() };
    p.expect(">")?;
    Ok(Body { members, decorations })
}

fn parse_member_decoration(p: &mut Parser<'_>) -> Result<Decoration> {
    if !p.peek().is_ascii_digit() {
        return Decoration::parse_bare(p);
    }
    Ok(Decoration::with(spirv::Decoration::Offset, p.integer()?))
}

/// What the outermost named struct has spelled out so far.
#[derive(Default)]
struct Spelled {
    open: Vec<TypeHandle>,
    all: FxHashSet<TypeHandle>,
    count: usize,
}

fn print(ty: &StructType, p: &mut Printer<'_>) {
    p.text("<").text(ty.name().unwrap_or_default());
    match (ty.name(), ty.body()) {
        (_, None) => {}
        (None, Some(body)) => print_body(p, body),
        (Some(_), Some(body)) => {
            let handle = ty.get_self_handle(p.ctx);
            let spelled = p.options.extensions.get_or_default::<Spelled>();
            if spelled.open.is_empty() {
                *spelled = Spelled::default();
            }
            let is_new = spelled.all.insert(handle);
            if is_new || spelled.count < REPEATED_BODIES && !spelled.open.contains(&handle) {
                spelled.count += usize::from(!is_new);
                spelled.open.push(handle);
                print_body(p.text(", "), body);
                p.options.extensions.get_or_default::<Spelled>().open.pop();
            }
        }
    }
    p.text(">");
}

fn print_body(p: &mut Printer<'_>, body: &Body) {
    p.text("(").separated(&body.members, |p, Member { ty, decorations }| {
        if decorations.is_empty() {
            return p.ty(*ty);
        }
        p.ty(*ty).text(" [").separated(decorations, |p, decoration| {
            match decoration.value.filter(|_| decoration.kind == spirv::Decoration::Offset) {
                Some(offset) => p.number(offset),
                None => p.text(&decoration.to_string()),
            }
        });
        p.text("]")
    });
    body.decorations.iter().fold(p.text(")"), |p, decoration| p.text(&format!(", {decoration}")));
}

type_syntax!(StructType as "spirv.struct", parse, print);
quoted_syntax!(type StructType);
