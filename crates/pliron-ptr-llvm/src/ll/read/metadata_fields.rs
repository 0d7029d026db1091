//! What stands in the brackets of `!DI...(...)`.

use pliron_ptr_syntax::Result;
use smallvec::{SmallVec, smallvec};

use super::Reader;
use super::lexer::Lexer;
use crate::ir::spelling::{DEBUG_WORDS, OLD_SUBPROGRAM_FLAGS};
use crate::metadata::schema::names::{self, DEFINITION, Names};
use crate::metadata::schema::{Field, Form};
use crate::metadata::{Kind, Operand, Store};

type Operands = SmallVec<[Operand; 28]>;

/// Reads the operands of a node of `kind` that starts at `start`.
pub(super) fn read(reader: &mut Reader<'_, '_>, kind: Kind, start: usize) -> Result<Operands> {
    if kind == Kind::Expression {
        return reader.list("(", ")", |reader| element(&mut reader.lexer)).map(Operands::from_vec);
    }
    let fields = kind.fields();
    let (mut operands, mut given): (Operands, u32) = (smallvec![Operand::Null; fields.len()], 0);
    let mut old_flags = DEFINITION;
    reader.list("(", ")", |reader| {
        let lexer = &mut reader.lexer;
        let (offset, name) = (lexer.offset(), lexer.word()?);
        lexer.expect(":")?;
        match kind.position(name).filter(|&at| !matches!(fields[at].form, Form::Space)) {
            Some(position) if given & 1 << position == 0 => {
                given |= 1 << position;
                operands[position] = value(reader, &fields[position])?;
                Ok(())
            }
            Some(_) => Err(lexer.error_at(offset, format!("the field `{name}` is given twice"))),
            None if kind == Kind::Subprogram && old_flag(lexer, name, &mut old_flags)? => Ok(()),
            None if reader.lost_field(kind, name)? => Ok(()),
            None => Err(reader.lexer.error_at(offset, format!("`!{kind}` has no field `{name}`"))),
        }
    })?;
    for (position, field) in fields.iter().enumerate().filter(|(at, _)| given & 1 << at == 0) {
        match field.name {
            name if field.is_required => {
                let message = format!("`!{kind}` needs the field `{name}`");
                return Err(reader.lexer.error_at(start, message));
            }
            "spFlags" => operands[position] = field.number(old_flags),
            "isDefinition" => operands[position] = field.number(1),
            _ => {}
        }
    }
    Ok(operands)
}

/// Reads one of the fields that `spFlags` replaced, if `name` is one.
fn old_flag(lexer: &mut Lexer<'_>, name: &str, flags: &mut u64) -> Result<bool> {
    if name == "virtuality" {
        *flags |= word(lexer, &names::VIRTUALITIES)? & 3;
        return Ok(true);
    }
    let Some((_, flag)) = OLD_SUBPROGRAM_FLAGS.iter().find(|row| row.0 == name) else {
        return Ok(false);
    };
    let bit = names::SUBPROGRAM_FLAGS.bare_number(flag).expect("the table has this flag");
    *flags = if boolean(lexer)? { *flags | bit } else { *flags & !bit };
    Ok(true)
}

fn element(lexer: &mut Lexer<'_>) -> Result<Operand> {
    let is_encoding = lexer.at(names::ENCODINGS.prefix());
    word(lexer, if is_encoding { &names::ENCODINGS } else { &names::OPERATIONS })
        .map(Operand::Number)
}

fn value(reader: &mut Reader<'_, '_>, field: &Field) -> Result<Operand> {
    let lexer = &mut reader.lexer;
    let (start, is_number) = (lexer.offset(), matches!(lexer.peek(), b'0'..=b'9' | b'-'));
    let number = match field.form {
        Form::Text => {
            let text = lexer.string()?;
            return Ok(field.text(&mut Store::of_mut(reader.ctx), &text));
        }
        Form::Digits => {
            let digits = lexer.number()?;
            let stored = field.digits(&mut Store::of_mut(reader.ctx), digits);
            return stored.map_err(|problem| reader.lexer.place(start, problem));
        }
        Form::Node(_) | Form::List(_) => return reader.metadata_operand(),
        Form::Size | Form::Bound if !is_number => match reader.metadata_operand()? {
            Operand::Integer { value, .. } => value.into(),
            other => return Ok(other),
        },
        Form::Bool => boolean(lexer)?.into(),
        Form::Named(names) => word(lexer, names)?.into(),
        Form::Flags(names) => {
            let mut bits = word(lexer, names)?;
            while lexer.eat("|") {
                bits |= word(lexer, names)?;
            }
            bits.into()
        }
        _ => lexer.integer()?,
    };
    field.integer(number).map_err(|problem| reader.lexer.place(start, problem))
}

/// One of `names`, or its number.
fn word(lexer: &mut Lexer<'_>, names: &Names) -> Result<u64> {
    let start = lexer.offset();
    match lexer.eat_word_with(Some) {
        Some(word) => names.number(word).or_else(|problem| {
            let today = DEBUG_WORDS.iter().find(|row| row[0] == word);
            today
                .and_then(|row| names.number(row[1]).ok())
                .ok_or_else(|| lexer.place(start, problem))
        }),
        None => lexer.integer(),
    }
}

fn boolean(lexer: &mut Lexer<'_>) -> Result<bool> {
    lexer.eat_word_with(|word| word.parse().ok()).ok_or_else(|| lexer.expected("`true` or `false`"))
}
