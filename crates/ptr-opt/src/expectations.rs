//! `--verify-diagnostics`: checks diagnostics against comments such as
//! `// expected-error @+1 {{text}}`.

use std::collections::BTreeMap;

use pliron_ptr_syntax::location::Position;
use regex_lite::Regex;

use crate::report::{Listing, Message};

const COMMENT: &str = r"expected-(error|warning|note|remark)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$";

struct Expectation {
    kind: String,
    text: String,
    pattern: Regex,
    comment: Position,
    is_met: bool,
}

/// By the line that they are about; `None` is for diagnostics without a location.
type Expectations = BTreeMap<Option<usize>, Vec<Expectation>>;

/// An error for each message that was not expected, and each expectation that was not met.
/// A note may be expected, but need not be.
pub(crate) fn mismatches(listing: &Listing<'_>, messages: Vec<Message>) -> Vec<Message> {
    let mut errors = Vec::new();
    let mut expected = read(listing, &mut errors);
    let mut meet = |position: &Option<Position>, kind: &str, text: &str| {
        let line = position.as_ref().map(|position| position.line);
        let here = expected.get_mut(&line).into_iter().flatten();
        let fitting = here.filter(|one| one.kind == kind && one.pattern.is_match(text));
        let Some(met) = fitting.min_by_key(|one| one.is_met) else { return false };
        met.is_met = true;
        true
    };
    for Message { severity, position, mut text, help, notes, .. } in messages {
        for (position, note) in &notes {
            meet(position, "note", note);
        }
        if let Some(help) = help {
            text = format!("{text}; {help}");
        }
        if !meet(&position, &severity.to_string(), &text) {
            errors.push(Message::error(position, format!("unexpected {severity}: {text}")));
        }
    }
    for one in expected.into_values().flatten().filter(|one| !one.is_met) {
        let text = format!("expected {} \"{}\" was not produced", one.kind, one.text);
        errors.push(Message::error(Some(one.comment), text));
    }
    errors
}

fn read(listing: &Listing<'_>, errors: &mut Vec<Message>) -> Expectations {
    let comment = Regex::new(COMMENT).expect("the pattern is well formed");
    let (mut expected, mut above, mut for_below) = (Expectations::new(), 0, Vec::new());
    for (line, bytes) in (listing.first_line..).zip(&listing.lines) {
        let text = String::from_utf8_lossy(bytes);
        let found = if text.ends_with("}}") { comment.captures(&text) } else { None };
        let Some(found) = found else {
            if !for_below.is_empty() {
                expected.entry(Some(line)).or_default().append(&mut for_below);
            }
            above = line;
            continue;
        };
        let column = text.len() - found[0].len() + 1;
        let comment = Position { file: listing.name.to_owned(), line, column };
        let pattern = match pattern(&found[4], found.get(2).is_some()) {
            Ok(pattern) => pattern,
            Err(problem) => {
                errors.push(Message::error(Some(comment), problem.to_string()));
                continue;
            }
        };
        let list = match found.get(3).map_or("0", |place| place.as_str()) {
            "below" => &mut for_below,
            "above" => expected.entry(Some(above)).or_default(),
            "unknown" => expected.entry(None).or_default(),
            offset => expected
                .entry(Some(line.saturating_add_signed(offset.parse().unwrap_or(isize::MAX))))
                .or_default(),
        };
        let (kind, text) = (found[1].to_owned(), found[4].to_owned());
        list.push(Expectation { kind, text, pattern, comment, is_met: false });
    }
    expected.entry(Some(usize::MAX)).or_default().append(&mut for_below);
    expected
}

/// With `-re`, what stands in further double braces is a regular expression.
fn pattern(text: &str, has_expressions: bool) -> Result<Regex, regex_lite::Error> {
    let (mut pattern, mut rest) = (String::new(), text);
    while let Some((literal, after)) = rest.split_once("{{").filter(|_| has_expressions)
        && let Some((expression, after)) = after.split_once("}}")
    {
        pattern += &format!("{}(?:{expression})", regex_lite::escape(literal));
        rest = after;
    }
    Regex::new(&(pattern + &regex_lite::escape(rest)))
}
