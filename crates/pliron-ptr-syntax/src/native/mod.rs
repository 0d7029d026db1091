//! pliron's own syntax, as `.plir` files hold it.
//!
//! pliron's parser recurses without a bound and panics on some input, so it runs behind a nesting
//! check and, with `std`, a panic guard. Reading and writing whole modules needs `std`.

#[cfg(feature = "std")]
mod module;

use core::cell::Cell;
use core::fmt;

use pliron::combine::{Parser, eof, parser::char::spaces};
use pliron::location;
use pliron::parsable::{
    IntoParseResult, Parsable, ParseResult, State, StateStream, StreamLocation,
    state_stream_from_iterator,
};
use pliron::printable::Printable;
use pliron::r#type::{Type, TypedHandle};

use crate::location::in_file;
use crate::parse;
use crate::prelude::*;

#[cfg(feature = "std")]
pub use module::{LateRegistration, Migration, parse_module, print_module};

/// Reads a type or attribute in pliron's syntax. An error has no location.
pub(crate) fn parse_value<T: Parsable<Arg = (), Parsed = T>>(
    ctx: &mut Context,
    text: &str,
) -> Result<T> {
    guarded(ctx, location::Source::InMemory, text, |stream| T::parse(stream, ()))
        .map_err(|problem| Diagnostic::error(problem.message()))
}

fn guarded<T>(
    ctx: &mut Context,
    file: location::Source,
    text: &str,
    parse: for<'a> fn(&mut StateStream<'a>) -> ParseResult<'a, T>,
) -> Result<T> {
    let reached = Cell::new(0);
    let at = |offset: usize| {
        let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        in_file(
            file,
            text[..offset].matches('\n').count() as u32 + 1,
            (offset - line_start) as u32 + 1,
        )
    };
    if let Some(offset) = too_deep(text) {
        return Err(limits::exceeded("nesting is deeper", limits::NESTING).at(&at(offset)));
    }
    let outcome = unless_it_panics(|| {
        let characters = text.char_indices().map(|(offset, character)| {
            reached.set(offset);
            character
        });
        let stream = state_stream_from_iterator(characters, State::new(ctx, file));
        let mut whole = spaces().with(pliron::combine::parser(parse)).skip((spaces(), eof()));
        whole.parse(stream).map(|(parsed, _)| parsed).map_err(|errors| {
            let reasons = errors.to_string().lines().skip(1).collect::<Vec<_>>().join("; ");
            Diagnostic::error(reasons).at(&Location::SrcPos { src: file, pos: errors.position })
        })
    });
    let panicked = || Err(error!("this is not valid pliron syntax").at(&at(reached.get())));
    outcome.unwrap_or_else(panicked).map_err(|problem| problem.of_kind(ErrorKind::Syntax))
}

#[cfg(feature = "std")]
std::thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread is in pliron's parser, and will become an ordinary error. A
/// program's panic hook may then stay quiet, as `ptr-opt`'s does.
#[cfg(feature = "std")]
pub fn is_panic_expected() -> bool {
    IS_GUARDED.get()
}

#[cfg(feature = "std")]
fn unless_it_panics<R>(work: impl FnOnce() -> R) -> Option<R> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.ok()
}

#[cfg(not(feature = "std"))]
fn unless_it_panics<R>(work: impl FnOnce() -> R) -> Option<R> {
    Some(work())
}

/// The offset of the first bracket past the nesting limit.
fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped, mut previous) = (0usize, false, false, b' ');
    text.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            // The arrows `->` and `<-` are no brackets.
            b'>' if previous == b'-' => {}
            b' ' if previous == b'-' && depth > 0 => depth -= 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = byte;
        depth > limits::NESTING
    })
}

#[doc(hidden)]
pub fn print_quoted(ctx: &Context, mlir: String, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    Printable::fmt(&mlir, ctx, &Default::default(), f)
}

fn parse_quoted<'a, T>(
    stream: &mut StateStream<'a>,
    read: impl FnOnce(&mut Context, &str) -> Result<T>,
) -> ParseResult<'a, T> {
    let location = stream.loc();
    let (text, _) = String::parse(stream, ())?;
    let parsed = read(stream.state.ctx, &text);
    parsed
        .map_err(|problem| Diagnostic::error(problem.message()).at(&location).into())
        .into_parse_result()
}

#[doc(hidden)]
pub fn parse_quoted_attr<'a, T: Attribute>(stream: &mut StateStream<'a>) -> ParseResult<'a, T> {
    parse_quoted(stream, |ctx, text| {
        let attr: AttrObj = parse::attribute(ctx, text)?;
        attr.downcast()
            .map(|attr| *attr)
            .map_err(|_| error!("`{text}` is no {}", T::get_attr_id_static()))
    })
}

#[doc(hidden)]
pub fn parse_quoted_type<'a, T: Type>(
    stream: &mut StateStream<'a>,
) -> ParseResult<'a, TypedHandle<T>> {
    parse_quoted(stream, |ctx, text| {
        let ty: TypeHandle = parse::ty(ctx, text)?;
        Ok(TypedHandle::from_handle(ty, ctx)?)
    })
}

/// Gives types or attributes their MLIR text, in quotes, as their pliron syntax:
/// `quoted_syntax!(type A, B)` or `quoted_syntax!(attr C, D)`.
#[macro_export]
macro_rules! quoted_syntax {
    (type $($name:ty),+) => {$(
        $crate::quoted_syntax!(@both $name, ::pliron::r#type::TypedHandle<Self>, parse_quoted_type,
            |this: &$name, ctx| $crate::print::show(ctx, ::pliron::r#type::Type::get_self_handle(this, ctx)));
    )+};
    (attr $($name:ty),+) => {$(
        $crate::quoted_syntax!(@both $name, Self, parse_quoted_attr, |this: &$name, ctx| $crate::print::show_quoted_attr(ctx, this));
    )+};
    (@both $name:ty, $parsed:ty, $parse:ident, $show:expr) => {
        impl ::pliron::printable::Printable for $name {
            fn fmt(&self, ctx: &::pliron::context::Context, _: &::pliron::printable::State, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::native::print_quoted(ctx, ($show)(self, ctx), f)
            }
        }
        impl ::pliron::parsable::Parsable for $name {
            type Arg = ();
            type Parsed = $parsed;
            fn parse<'a>(stream: &mut ::pliron::parsable::StateStream<'a>, (): ()) -> ::pliron::parsable::ParseResult<'a, $parsed> {
                $crate::native::$parse(stream)
            }
        }
    };
}
