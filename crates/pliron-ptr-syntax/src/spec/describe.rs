//! An op's entry in a manual.

use super::op::ResultType;
use super::prop::Presence;
use super::{Arity, Form, OpSpec};
use crate::prelude::*;

impl OpSpec {
    /// The op's custom form and what it takes and gives, as Markdown.
    pub fn describe(&self) -> String {
        let like = |position: usize| format!("as `{}`", self.operands[position].name);
        let operands = self.operands.iter().map(|operand| {
            let count = match operand.arity {
                Arity::One => "",
                Arity::Optional => ", optional",
                Arity::Many => ", any number",
            };
            let ty = operand.like.map_or(operand.rule.what.to_owned(), like);
            format!("`{}` ({ty}{count})", operand.name)
        });
        let results = self.results.iter().map(|result| {
            let ty = match result.ty {
                ResultType::Stated if result.many => "any number".to_owned(),
                ResultType::Stated => result.rule.what.to_owned(),
                ResultType::Like(position) => like(position),
                ResultType::Inferred(_) => "inferred".to_owned(),
            };
            format!("`{}` ({ty})", result.name)
        });
        let props = self.props.iter().map(|prop| {
            let required = if prop.presence == Presence::Required { " (required)" } else { "" };
            format!("`{}`{required}", prop.name())
        });
        let form = match self.form {
            Form::Format(format) => Some(format!("`{} {format}`", self.name)),
            Form::Custom(..) | Form::Generic => None,
        };
        let more = if self.has_more_regions { " or more" } else { "" };
        let facts: [(_, Vec<_>); 5] = [
            ("Form", form.into_iter().collect()),
            ("Operands", operands.collect()),
            ("Results", results.collect()),
            ("Properties", props.collect()),
            (
                "Regions",
                Vec::from_iter((self.regions > 0).then(|| format!("{}{more}", self.regions))),
            ),
        ];
        let lines = facts.iter().filter(|(_, items)| !items.is_empty());
        let lines = lines.map(|(name, items)| format!("- {name}: {}\n", items.join(", ")));
        format!("### `{}`\n\n{}", self.name, lines.collect::<String>())
    }
}
